package sightline.model;

import java.util.Collection;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import sightline.util.BadInputException;

/** Parses and formats sets of ranks, such as {@code 0,2-3}. */
public final class RankList {
    private static final Pattern ITEM = Pattern.compile("\\s*(\\d{1,6})(?:-(\\d{1,6}))?\\s*");

    private RankList() {}

    public static Set<Integer> parseRanks(String text) {
        Set<Integer> ranks = new TreeSet<>();
        for (String item : text.split(",", -1)) {
            Matcher match = ITEM.matcher(item);
            int first = match.matches() ? Integer.parseInt(match.group(1)) : -1;
            int last = first < 0 || match.group(2) == null ? first : Integer.parseInt(match.group(2));
            if (first < 0 || last < first) {
                throw new BadInputException("'" + text + "' is not a list of ranks such as 0,2-3.");
            }
            IntStream.rangeClosed(first, last).forEach(ranks::add);
        }
        return ranks;
    }

    public static String formatRanks(Collection<Integer> ranks) {
        int[] sorted =
                ranks.stream().mapToInt(Integer::intValue).sorted().distinct().toArray();
        StringJoiner items = new StringJoiner(",");
        int first = 0;
        for (int i = 0; i < sorted.length; i++) {
            if (i + 1 == sorted.length || sorted[i + 1] != sorted[i] + 1) {
                items.add(i == first ? "" + sorted[i] : sorted[first] + "-" + sorted[i]);
                first = i + 1;
            }
        }
        return items.toString();
    }
}
