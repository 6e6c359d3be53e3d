package sightline.report.mpi;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import sightline.analysis.mpi.MatchStatus;
import sightline.analysis.mpi.MpiFunction.Action;
import sightline.analysis.mpi.MpiRank;
import sightline.analysis.mpi.OperationTable;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.pass.Dependency;
import sightline.analysis.scope.GroupMap;
import sightline.analysis.scope.ScopedProcess;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.model.Api;
import sightline.model.EventKind;
import sightline.report.GroupRows;
import sightline.report.Report;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;

/** Reports the point-to-point traffic between each pair of ranks. */
public final class CommMatrixReport extends MatchedMpiAggregator<CommMatrixReport> {
    public static final Report REPORT = new Report(
            "mpi_comm_sum",
            "Messages and bytes between each pair of ranks",
            Api.MPI,
            Report.Kind.ACROSS_RANKS,
            Set.of(EventKind.MPI),
            CommMatrixReport::new,
            Report.linkToNothing(),
            Dependency.MPI_MATCHING);

    private static final List<Column> COLUMNS = List.of(
            Column.createId("Sender").withRole(Role.NAME),
            Column.createId("Receiver").withRole(Role.QUALIFIER),
            Column.createCount("Messages").withRole(Role.COUNT),
            Column.createBytes("Total (bytes)").withRole(Role.TOTAL),
            Column.createBytes("Avg (bytes)").withRole(Role.METRIC),
            Column.createBytes("Max (bytes)").withRole(Role.DETAIL),
            Column.createCount("Unmatched"));

    private final GroupMap<Pair, Traffic> pairs = new GroupMap<>(Traffic::new);

    private record Pair(int sender, int receiver) {}

    /** The key of a row whose ranks are known. */
    public record PairTraffic(int sender, int receiver, long sizeBytes) {}

    private CommMatrixReport(AnalysisContext context) {
        super(context);
    }

    private static final class Traffic {
        private long messages;
        private long bytes;
        private long largest;
        private long unmatched;
        private boolean sizesKnown = true;

        void addMessage(OptionalLong sizeBytes, boolean matched) {
            messages++;
            bytes += sizeBytes.orElse(0);
            largest = Math.max(largest, sizeBytes.orElse(0));
            sizesKnown &= sizeBytes.isPresent();
            unmatched += matched ? 0 : 1;
        }

        void merge(Traffic other) {
            messages += other.messages;
            bytes += other.bytes;
            largest = Math.max(largest, other.largest);
            sizesKnown &= other.sizesKnown;
            unmatched += other.unmatched;
        }

        Row getSizeCells() {
            return sizesKnown
                    ? Row.fromCells(bytes, (double) bytes / messages, largest)
                    : Row.fromCells(null, null, null);
        }
    }

    @Override
    List<Diagnostic> diagnoseEmptyTable() {
        return List.of(DiagnosticCode.MPI_NO_MESSAGES.create());
    }

    /** A message counts at its sender or, if the sender is not in scope, at its receiver. */
    @Override
    void addRank(MpiRank rank, ScopedProcess scoped) {
        OperationTable ops = rank.getOperations();
        Set<Integer> inScope = scoped.getScope().ranks();
        rank.forEachInScope(scoped, op -> {
            MatchStatus status = ops.getMatchStatus(op);
            boolean matched = status == MatchStatus.MATCHED;
            if (ops.getAction(op) == Action.SEND
                    && status != MatchStatus.NO_DETAILS
                    && status != MatchStatus.UNFINISHED) {
                pairs.getOrCreate(new Pair(rank.getRank(), ops.getPeer(op)))
                        .addMessage(getMpiJob().findMessageBytes(rank, op), matched);
            } else if (ops.getAction(op) == Action.RECEIVE
                    && (status == MatchStatus.PEER_NOT_RECORDED
                            || (matched && !inScope.isEmpty() && !inScope.contains(ops.getPeer(op))))) {
                pairs.getOrCreate(new Pair(ops.getPeer(op), rank.getRank()))
                        .addMessage(getMpiJob().findMessageBytes(rank, op), matched);
            }
        });
    }

    @Override
    void mergeRanks(CommMatrixReport other) {
        pairs.merge(other.pairs, Traffic::merge);
    }

    @Override
    Table buildRows() {
        Comparator<Pair> byRanks = Comparator.comparingInt(Pair::sender).thenComparingInt(Pair::receiver);
        Table table = new Table(
                COLUMNS,
                GroupRows.sortByComparator(
                        pairs,
                        Comparator.<Map.Entry<Pair, Traffic>>comparingLong(pair -> -pair.getValue().bytes)
                                .thenComparing(Map.Entry::getKey, byRanks),
                        (pair, traffic) -> Row.fromCells(
                                        nullIfUnknown(pair.sender()), nullIfUnknown(pair.receiver()), traffic.messages)
                                .appendCells(traffic.getSizeCells())
                                .appendCells(traffic.unmatched)
                                .withKey(
                                        pair.sender() < 0 || pair.receiver() < 0
                                                ? null
                                                : new PairTraffic(
                                                        pair.sender(),
                                                        pair.receiver(),
                                                        traffic.sizesKnown ? traffic.bytes : 0))));
        return table.withDiagnosticIf(
                        pairs.asMap().keySet().stream().anyMatch(pair -> pair.sender() < 0 || pair.receiver() < 0),
                        DiagnosticCode.MPI_PEER_UNKNOWN.create())
                .withDiagnosticIf(
                        pairs.asMap().values().stream().anyMatch(traffic -> !traffic.sizesKnown),
                        DiagnosticCode.MPI_BUFFER_SIZE_ONLY.create());
    }

    private static @Nullable Integer nullIfUnknown(int rank) {
        return rank < 0 ? null : rank;
    }
}
