package sightline.model;

import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Maps the processes of a recording to ranks.
 *
 * @param fallbackRank the rank of all processes, if the file records none and was numbered by name
 * @param fromRankTable false if the ranks come from thread names, which can be wrong
 */
public record RankMapping(Map<Long, Integer> byPid, OptionalInt fallbackRank, boolean fromRankTable) {

    public OptionalInt findRank(long pid) {
        Integer rank = byPid.get(pid);
        return rank == null ? fallbackRank : OptionalInt.of(rank);
    }

    public IntStream getAllRanks() {
        return IntStream.concat(byPid.values().stream().mapToInt(Integer::intValue), fallbackRank.stream())
                .sorted()
                .distinct();
    }
}
