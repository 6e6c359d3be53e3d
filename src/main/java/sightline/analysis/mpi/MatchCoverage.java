package sightline.analysis.mpi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sightline.analysis.scope.ScopedProcess;
import sightline.diagnostic.Diagnostic;
import sightline.diagnostic.DiagnosticCode;
import sightline.util.Units;

/** Counts the MPI operations in scope by match status, for the coverage diagnostics. */
public final class MatchCoverage {
    private static final List<String> OPERATION_NAMES =
            List.of("send", "receive", "combined send and receive call", "collective call", "other call");

    private final Map<MatchStatus, long[]> counts = new EnumMap<>(MatchStatus.class);
    private long withoutSize;

    public void addRank(MpiRank rank, ScopedProcess scoped) {
        OperationTable ops = rank.getOperations();
        rank.forEachInScope(scoped, op -> {
            int nameIndex = switch (ops.getAction(op)) {
                case SEND -> 0;
                case RECEIVE -> 1;
                case SEND_AND_RECEIVE -> 2;
                default -> ops.getAction(op).isCollective() ? 3 : 4;
            };
            counts.computeIfAbsent(ops.getMatchStatus(op), _ -> new long[OPERATION_NAMES.size()])[nameIndex]++;
            withoutSize += ops.getAction(op).isMessage() && !ops.hasSize(op) ? 1 : 0;
        });
    }

    public void merge(MatchCoverage other) {
        other.counts.forEach((status, otherCounts) -> {
            long[] sums = counts.computeIfAbsent(status, _ -> new long[OPERATION_NAMES.size()]);
            Arrays.setAll(sums, index -> sums[index] + otherCounts[index]);
        });
        withoutSize += other.withoutSize;
    }

    public boolean hasMatches() {
        return counts.keySet().stream().anyMatch(MatchStatus::isMatched);
    }

    /** Returns nothing if all operations were matched. */
    public List<Diagnostic> createDiagnostics() {
        List<Diagnostic> diagnostics = new ArrayList<>();
        if (withoutSize > 0) {
            diagnostics.add(DiagnosticCode.MPI_SIZES_MISSING.create(withoutSize));
        }
        if (!Set.of(MatchStatus.MATCHED).containsAll(counts.keySet())) {
            counts.forEach((status, operationCounts) -> diagnostics.add(status.getDiagnosticCode()
                    .create(IntStream.range(0, operationCounts.length)
                            .filter(nameIndex -> operationCounts[nameIndex] > 0)
                            .mapToObj(nameIndex ->
                                    Units.formatCount(operationCounts[nameIndex], OPERATION_NAMES.get(nameIndex)))
                            .collect(Collectors.joining(", ")))));
        }
        return diagnostics;
    }
}
