package sightline.explain.rules;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;
import sightline.analysis.mpi.MpiFunction;
import sightline.analysis.mpi.MpiRank;
import sightline.analysis.mpi.OperationTable;
import sightline.analysis.path.PathActivity;
import sightline.analysis.scope.ScopedProcess;
import sightline.explain.facts.FindingFormatter;
import sightline.explain.facts.RankTimes;
import sightline.explain.facts.RunFacts;
import sightline.util.Units;

/** Detects a rank that sends many small messages to one peer in each step. */
final class SmallMessagesRule implements RunRule {
    static final String RULE_ID = "small-messages";

    private static final int MIN_MESSAGES_PER_STEP = 32;

    private final RunFacts facts;
    private Channel busiest = new Channel(0, 0, 0, 0);

    private record Channel(int sender, int receiver, long messageCount, long bytes) {}

    SmallMessagesRule(RunFacts facts) {
        this.facts = facts;
    }

    @Override
    public void addProcess(ScopedProcess scoped) {
        MpiRank rank = facts.getMpiJob().findRank(scoped.getProcess());
        if (rank == null) {
            return;
        }
        OperationTable ops = rank.getOperations();
        Int2ObjectMap<LongSummaryStatistics> sizesByPeer = new Int2ObjectOpenHashMap<>();
        rank.forEachInScope(scoped, op -> {
            if (ops.getAction(op) == MpiFunction.Action.SEND && ops.getPeer(op) >= 0) {
                long bytes = facts.getMpiJob().findMessageBytes(rank, op).orElseThrow();
                if (bytes < Thresholds.SMALL_COPY_BYTES) {
                    sizesByPeer
                            .computeIfAbsent(ops.getPeer(op), _ -> new LongSummaryStatistics())
                            .accept(bytes);
                }
            }
        });
        sizesByPeer.forEach((peer, sizes) -> {
            if (sizes.getCount() > busiest.messageCount) {
                busiest = new Channel(rank.getRank(), peer, sizes.getCount(), sizes.getSum());
            }
        });
    }

    @Override
    public Optional<Finding> evaluateRun(List<Finding> previousFindings) {
        long stepCount = facts.getStepSummary().getStepsPerProcess();
        RankTimes ranks = facts.getRankTimes();
        return ranks.getRanks().stream()
                .filter(rank -> rank.number() == busiest.sender
                        && stepCount > 0
                        && busiest.messageCount >= MIN_MESSAGES_PER_STEP * stepCount)
                .filter(rank -> CostThreshold.MAJOR.isExceededBy(rank.getOtherMpiNs(), ranks.getMaxWindowNs()))
                .findFirst()
                .map(rank -> new Finding(
                        RULE_ID,
                        "Many small MPI messages",
                        rank.getOtherMpiNs(),
                        rank.longestCall().function(),
                        rank.title() + " sends "
                                + Units.formatCount(Math.round((double) busiest.messageCount / stepCount), "message")
                                + " of "
                                + Units.formatBytes(busiest.bytes / busiest.messageCount) + " to rank "
                                + busiest.receiver + " in each step, and spends "
                                + FindingFormatter.formatPercent(rank.getOtherMpiNs(), rank.windowNs())
                                + " of its time in MPI without waiting for another rank.",
                        "Aggregate them: pack all data for one peer into one buffer, and send one message per step.",
                        rank.longestCall().window().getTimeRange()));
    }

    @Override
    public Set<PathActivity.Kind> getPathKinds() {
        return Set.of(PathActivity.Kind.MPI_CALL);
    }
}
