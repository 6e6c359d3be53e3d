package sightline.report.mpi;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import sightline.analysis.interval.IntervalSet;
import sightline.analysis.mpi.MatchStatus;
import sightline.analysis.mpi.MpiFunction.Action;
import sightline.analysis.mpi.MpiRank;
import sightline.analysis.mpi.OperationTable;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.pass.Dependency;
import sightline.analysis.scope.ScopedProcess;
import sightline.analysis.time.MpiWindow;
import sightline.analysis.time.ProcessActivity;
import sightline.analysis.time.TimeBreakdown;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.ProcessEvents;
import sightline.model.RankList;
import sightline.model.Run;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;

/** Reports the time breakdown of each rank's MPI window. */
public final class RankTimeReport extends MatchedMpiAggregator<RankTimeReport> {
    public static final Report REPORT = new Report(
            "mpi_rank_sum",
            "Each rank's time in MPI, in OpenACC and CUDA calls, and in its own code",
            Api.MPI,
            Report.Kind.ACROSS_RANKS,
            MpiWindow.REQUIREMENTS,
            RankTimeReport::new,
            Report.linkToNothing(),
            Dependency.MPI_MATCHING);

    public static final List<Column> COLUMNS = List.of(
            Column.createId("Rank").withRole(Role.NAME),
            Column.createDuration("Elapsed (ns)"),
            Column.createDuration("MPI Time (ns)").withRole(Role.TOTAL),
            Column.createDuration("OpenACC and CUDA Time (ns)"),
            Column.createDuration("Host Time (ns)"),
            Column.createDuration("GPU Busy Time (ns)"),
            Column.createDuration("Wait Time (ns)"),
            Column.createDuration("Caused Wait (ns)"),
            Column.createBytes("Sent (bytes)"),
            Column.createBytes("Received (bytes)"),
            Column.createText("Host").withRole(Role.DETAIL),
            Column.createDuration("NCCL Time (ns)"));

    private final Run run;
    private final List<RankMetrics> ranks = new ArrayList<>();
    private final Long2LongOpenHashMap causedWaits = new Long2LongOpenHashMap();
    private final Set<Integer> ranksWithoutInitOrFinalize = new TreeSet<>();
    private final Set<Integer> ranksWithoutMpi = new TreeSet<>();
    private final boolean includesAllRanks;
    private boolean hasBufferSizesOnly;

    /** The cells of one rank. {@code waitNs} is null if it is unknown. */
    private record RankMetrics(
            int rank,
            Row times,
            @Nullable Long waitNs,
            Row bytes,
            String host,
            @Nullable Long ncclNs) {}

    /** The key of a row. */
    public record RankKey(int rank) {}

    private RankTimeReport(AnalysisContext context) {
        super(context);
        run = context.getRun();
        includesAllRanks = context.includesAllRanks();
        ranksWithoutMpi.addAll(context.getRanksInScope());
    }

    @Override
    void addRank(MpiRank rank, ScopedProcess scoped) {
        MpiWindow working = MpiWindow.computeWindow(scoped);
        ProcessEvents events = scoped.getEvents();
        TimeBreakdown breakdown = new TimeBreakdown(
                working.inScope(), working.inMpi(), ProcessActivity.GPU_RUNTIME.findIntervals(scoped));
        long gpuBusy = scoped.findBusyIntervals(events.getGpuWork(), _ -> true).getOverlapNs(working.span());
        Row times = Row.fromCells(
                working.inScope().getLengthNs(),
                breakdown.getDurationNs(0),
                run.hasData(Api.CUDA) || run.hasData(Api.OPENACC) ? breakdown.getDurationNs(1) : null,
                breakdown.getRemainingNs(),
                run.hasData(Api.CUDA) ? gpuBusy : null);

        String host = scoped.getProcess().getInfo().machine().host();
        long waitNs = working.measureWaitNs(
                getMpiJob(), scoped, wait -> causedWaits.addTo(wait.awaitedRank(), wait.durationNs()));
        ranks.add(new RankMetrics(
                rank.getRank(),
                times,
                isWaitKnown(rank, scoped, working, waitNs) ? waitNs : null,
                createByteCells(rank, scoped),
                host,
                run.hasData(Api.CUDA)
                        ? ProcessActivity.NCCL.findIntervals(scoped).getOverlapNs(working.span())
                        : null));
        ranksWithoutMpi.remove(rank.getRank());
        if (!working.hasInitAndFinalize() && rank.getRank() >= 0) {
            ranksWithoutInitOrFinalize.add(rank.getRank());
        }
    }

    /** Returns false if no call was matched, or if unmatched calls exceed both {@code waitNs} and a tenth of the MPI time. */
    private static boolean isWaitKnown(MpiRank rank, ScopedProcess scoped, MpiWindow working, long waitNs) {
        OperationTable ops = rank.getOperations();
        Set<MatchStatus> statuses = EnumSet.noneOf(MatchStatus.class);
        IntervalSet.Builder unmatched = new IntervalSet.Builder();
        rank.forEachInScope(scoped, op -> {
            statuses.add(ops.getMatchStatus(op));
            if (!ops.getMatchStatus(op).isMatched()) {
                int call = rank.isComplete(op) ? ops.getCompletionRow(op) : ops.getPostRow(op);
                unmatched.addInterval(
                        rank.getCalls().getStartNs(call), rank.getCalls().getEndNs(call));
            }
        });
        long unmatchedNs = unmatched.build().intersect(working.inMpi()).getLengthNs();
        return (statuses.isEmpty() || statuses.stream().anyMatch(MatchStatus::isMatched))
                && unmatchedNs <= Math.max(waitNs, working.inMpi().getLengthNs() / 10);
    }

    private Row createByteCells(MpiRank rank, ScopedProcess scoped) {
        OperationTable ops = rank.getOperations();
        LongSummaryStatistics sent = new LongSummaryStatistics();
        LongSummaryStatistics received = new LongSummaryStatistics();
        IntList unsizedReceives = new IntArrayList();
        Set<MatchStatus> statuses = EnumSet.noneOf(MatchStatus.class);
        rank.forEachInScope(scoped, op -> {
            statuses.add(ops.getMatchStatus(op));
            if (ops.getAction(op).isMessage()) {
                getMpiJob()
                        .findMessageBytes(rank, op)
                        .ifPresentOrElse(
                                ops.getAction(op) == Action.SEND ? sent : received, () -> unsizedReceives.add(op));
            }
        });
        if (statuses.contains(MatchStatus.NO_DETAILS) && !rank.hasCallDetails()) {
            return Row.fromCells(null, null);
        }
        OptionalLong unsizedBytes = getMpiJob().sumWildcardBytes(rank, unsizedReceives);
        hasBufferSizesOnly |= unsizedBytes.isEmpty();
        return Row.fromCells(
                sent.getSum(), unsizedBytes.isPresent() ? received.getSum() + unsizedBytes.getAsLong() : null);
    }

    @Override
    void mergeRanks(RankTimeReport other) {
        ranks.addAll(other.ranks);
        other.causedWaits.forEach(causedWaits::addTo);
        ranksWithoutInitOrFinalize.addAll(other.ranksWithoutInitOrFinalize);
        ranksWithoutMpi.retainAll(other.ranksWithoutMpi);
        hasBufferSizesOnly |= other.hasBufferSizesOnly;
    }

    @Override
    Table buildRows() {
        ranks.sort(Comparator.comparingInt(RankMetrics::rank));
        List<Integer> unknownWaits = ranks.stream()
                .filter(rank -> rank.waitNs() == null && rank.rank() >= 0)
                .map(RankMetrics::rank)
                .toList();
        boolean causedWaitsKnown = includesAllRanks && ranks.stream().allMatch(rank -> rank.waitNs() != null);
        return new Table(
                        COLUMNS,
                        ranks.stream()
                                .map(rank -> createCells(rank, causedWaitsKnown))
                                .toList())
                .withDiagnosticIf(
                        !unknownWaits.isEmpty(),
                        DiagnosticCode.MPI_RANK_WAITS_UNKNOWN.create(RankList.formatRanks(unknownWaits)))
                .withDiagnosticIf(hasBufferSizesOnly, DiagnosticCode.MPI_BUFFER_SIZE_ONLY.create())
                .withDiagnosticIf(
                        !ranksWithoutInitOrFinalize.isEmpty(),
                        DiagnosticCode.MPI_INIT_OR_FINALIZE_MISSING.create(
                                RankList.formatRanks(ranksWithoutInitOrFinalize)))
                .withDiagnosticIf(
                        !ranksWithoutMpi.isEmpty() && !ranks.isEmpty(),
                        DiagnosticCode.RANKS_WITHOUT_MPI.create(RankList.formatRanks(ranksWithoutMpi)));
    }

    private Row createCells(RankMetrics metrics, boolean causedWaitsKnown) {
        long causedNs = causedWaits.get(metrics.rank());
        // With ranks missing the sum is a lower bound, and a lower bound of 0 says nothing.
        boolean isCausedKnown = causedWaitsKnown && (causedNs > 0 || getMpiJob().hasAllRanksOf(OperationTable.ANY));
        return Row.fromCells(metrics.rank() < 0 ? null : metrics.rank())
                .appendCells(metrics.times())
                .appendCells(metrics.waitNs(), isCausedKnown ? causedNs : null)
                .appendCells(metrics.bytes())
                .appendCells(metrics.host(), metrics.ncclNs())
                .withKey(new RankKey(metrics.rank()));
    }
}
