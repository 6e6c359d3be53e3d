package sightline.analysis.mpi;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import sightline.analysis.clock.CollectiveTimes;
import sightline.analysis.mpi.MpiFunction.Action;
import sightline.util.BinarySearch;

/**
 * Matches the collectives of one communicator. All ranks call them in the same order, so the nth calls form a round.
 */
final class CollectiveMatcher implements CollectiveTimes {
    private final CommunicatorRegistry.Group group;
    private final List<MpiRank> members = new ArrayList<>();
    private final List<IntList> operations = new ArrayList<>();
    private int roundCount;

    private CollectiveMatcher(CommunicatorRegistry.Group group) {
        this.group = group;
    }

    static List<CollectiveMatcher> matchCollectives(List<MpiRank> ranks, CommunicatorRegistry communicators) {
        Map<Integer, CollectiveMatcher> byCommunicator = new TreeMap<>();
        for (MpiRank rank : ranks) {
            OperationTable ops = rank.getOperations();
            Int2ObjectMap<IntList> memberOps = new Int2ObjectOpenHashMap<>();
            for (int op = 0; op < ops.size(); op++) {
                if (ops.getAction(op).isCollective() && ops.getMatchStatus(op) == MatchStatus.NO_PARTNER) {
                    memberOps
                            .computeIfAbsent(ops.getCommunicator(op), _ -> new IntArrayList())
                            .add(op);
                }
            }
            memberOps.forEach((id, inOrder) -> {
                CollectiveMatcher matcher =
                        byCommunicator.computeIfAbsent(id, _ -> new CollectiveMatcher(communicators.getGroup(id)));
                matcher.members.add(rank);
                matcher.operations.add(inOrder);
            });
        }
        byCommunicator.values().forEach(CollectiveMatcher::matchRounds);
        return List.copyOf(byCommunicator.values());
    }

    /** Matches the rounds that all recorded ranks reached and in which they called the same function. */
    private void matchRounds() {
        if (members.size() == 1 && group.size() > 1) {
            setMatchStatus(MatchStatus.PEER_NOT_RECORDED);
            return;
        }
        if (!members.stream().allMatch(MpiRank::hasInit)) {
            matchCommonRange();
            return;
        }
        int shortest = operations.stream().mapToInt(List::size).min().orElse(0);
        boolean haveEqualCounts = operations.stream().allMatch(memberOps -> memberOps.size() == shortest);

        int first = countMatchingPrefix(
                shortest, round -> haveSameFunction(round) && (haveEqualCounts || overlapInTime(round)));
        if (!haveEqualCounts && members.stream().allMatch(MpiRank::hasFinalize)) {
            matchAroundLostCalls(shortest, first);
        } else {
            roundCount = first;
            setMatchStatus(
                    first < shortest && haveSameFunction(first)
                            ? MatchStatus.SEQUENCE_MISMATCH
                            : MatchStatus.NO_PARTNER);
        }
    }

    /** Matches the calls that all recordings have, where they start at different calls. */
    private void matchCommonRange() {
        int[] offsets = new int[members.size()];
        for (int member = 1; member < members.size(); member++) {
            OptionalInt offset = new CollectiveAlignment(
                            members.getFirst(), operations.getFirst(), members.get(member), operations.get(member))
                    .findOffset();
            if (offset.isEmpty()) {
                setMatchStatus(MatchStatus.SEQUENCE_MISMATCH);
                return;
            }
            offsets[member] = offset.getAsInt();
        }
        int firstCommon = -Arrays.stream(offsets).min().orElseThrow();
        int commonCount = Integer.MAX_VALUE;
        for (int member = 0; member < members.size(); member++) {
            int skippedCount = firstCommon + offsets[member];
            commonCount = Math.min(commonCount, operations.get(member).size() - skippedCount);
            Collections.rotate(operations.get(member), -skippedCount);
        }
        roundCount =
                countMatchingPrefix(Math.max(0, commonCount), round -> haveSameFunction(round) && overlapInTime(round));
        setMatchStatus(MatchStatus.SEQUENCE_MISMATCH);
    }

    private static int countMatchingPrefix(int maximum, IntPredicate matches) {
        return IntStream.range(0, maximum).filter(matches.negate()).findFirst().orElse(maximum);
    }

    /**
     * Handles lost records in complete recordings. Rounds are counted from the start before the loss, and from the end
     * after it. A call that fits both counts stays unmatched.
     */
    private void matchAroundLostCalls(int shortest, int first) {
        int last = countMatchingPrefix(shortest, back -> haveSameFunction(-1 - back) && overlapInTime(-1 - back));
        int before = Math.min(first, shortest - last);
        int after = Math.min(last, shortest - first);
        for (IntList memberOps : operations) {
            Collections.rotate(memberOps.subList(before, memberOps.size()), after);
        }
        roundCount = before + after;
        setMatchStatus(MatchStatus.SEQUENCE_MISMATCH);
    }

    private void setMatchStatus(MatchStatus unmatchedStatus) {
        MatchStatus matched = members.size() == group.size() ? MatchStatus.MATCHED : MatchStatus.SOME_RANKS_MISSING;
        for (int member = 0; member < members.size(); member++) {
            OperationTable ops = members.get(member).getOperations();
            for (int round = 0; round < operations.get(member).size(); round++) {
                ops.setMatchStatus(getOperation(member, round), round < roundCount ? matched : unmatchedStatus);
            }
        }
    }

    private boolean haveSameFunction(int round) {
        return IntStream.range(1, members.size())
                .allMatch(member -> getFunctionName(member, round).equals(getFunctionName(0, round)));
    }

    private String getFunctionName(int member, int round) {
        return members.get(member).getFunctionName(getOperation(member, round));
    }

    private boolean overlapInTime(int round) {
        int last = findLastToEnter(round);
        return getAction(round) != Action.ALL_WAIT_FOR_ALL
                || IntStream.range(0, members.size())
                        .noneMatch(member -> members.get(member)
                                .endsBefore(getOperation(member, round), members.get(last), getOperation(last, round)));
    }

    @Override
    public int getRoundCount() {
        return roundCount;
    }

    @Override
    public List<String> getMemberClockIds() {
        return members.stream().map(MpiRank::getClockId).toList();
    }

    /** A negative {@code round} counts from the member's last call. */
    private int getOperation(int member, int round) {
        IntList memberOps = operations.get(member);
        return memberOps.getInt(round < 0 ? memberOps.size() + round : round);
    }

    @Override
    public boolean endsTogether(int round) {
        OperationTable ops = members.getFirst().getOperations();
        return getAction(round) == Action.ALL_WAIT_FOR_ALL
                && ops.getPostRow(getOperation(0, round)) == ops.getCompletionRow(getOperation(0, round));
    }

    private Action getAction(int round) {
        return members.getFirst().getOperations().getAction(getOperation(0, round));
    }

    /** Links each rank's part to the last rank that entered before it completed. The clocks must be aligned. */
    void linkWaitDependencies() {
        int[] byEntry = IntStream.range(0, members.size()).toArray();
        for (int round = 0; round < roundCount; round++) {
            if (getAction(round) == Action.ALL_WAIT_FOR_ALL) {
                int last = findLastToEnter(round);
                for (int member = 0; member < members.size(); member++) {
                    linkMember(member, last, round);
                }
            } else {
                linkByTime(byEntry, round);
            }
        }
    }

    private void linkByTime(int[] byEntry, int round) {
        IntArrays.stableSort(
                byEntry, (first, second) -> Long.compare(getEntryNs(first, round), getEntryNs(second, round)));
        for (int member = 0; member < members.size(); member++) {
            MpiRank rank = members.get(member);
            if (rank.isComplete(getOperation(member, round))) {
                long completedNs = rank.getCompletionTimeNs(getOperation(member, round));
                int enteredCount = BinarySearch.findFirst(
                        0, byEntry.length, index -> getEntryNs(byEntry[index], round) > completedNs);
                linkMember(member, byEntry[Math.max(0, enteredCount - 1)], round);
            }
        }
    }

    private void linkMember(int member, int awaited, int round) {
        if (member != awaited) {
            members.get(member)
                    .getOperations()
                    .setPartner(
                            getOperation(member, round), members.get(awaited).getRank(), getOperation(awaited, round));
        }
    }

    private int findLastToEnter(int round) {
        int last = 0;
        for (int member = 1; member < members.size(); member++) {
            last = getEntryNs(member, round) > getEntryNs(last, round) ? member : last;
        }
        return last;
    }

    @Override
    public long getExitNs(int member, int round) {
        return members.get(member).getCompletionTimeNs(getOperation(member, round));
    }

    @Override
    public long getEntryNs(int member, int round) {
        return members.get(member).getPostTimeNs(getOperation(member, round));
    }
}
