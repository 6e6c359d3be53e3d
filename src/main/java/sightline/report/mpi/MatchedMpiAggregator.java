package sightline.report.mpi;

import java.util.List;
import sightline.analysis.mpi.MatchCoverage;
import sightline.analysis.mpi.MpiJob;
import sightline.analysis.mpi.MpiRank;
import sightline.analysis.pass.AnalysisContext;
import sightline.analysis.scope.ScopedProcess;
import sightline.diagnostic.Diagnostic;
import sightline.report.Aggregator;
import sightline.table.Table;

/** The base of the reports on matched MPI calls. It adds the coverage diagnostics. */
abstract class MatchedMpiAggregator<A extends MatchedMpiAggregator<A>> implements Aggregator<A> {
    private final MatchCoverage coverage = new MatchCoverage();

    private final MpiJob job;
    private boolean hasCalls;

    MatchedMpiAggregator(AnalysisContext context) {
        job = context.getMpiJob();
    }

    @Override
    public final void addProcess(ScopedProcess scoped) {
        MpiRank rank = getMpiJob().findRank(scoped.getProcess());
        if (rank != null) {
            hasCalls = true;
            coverage.addRank(rank, scoped);
            addRank(rank, scoped);
        }
    }

    abstract void addRank(MpiRank rank, ScopedProcess scoped);

    @Override
    public final void merge(A other) {
        MatchedMpiAggregator<A> base = other;
        hasCalls |= base.hasCalls;
        coverage.merge(base.coverage);
        mergeRanks(other);
    }

    abstract void mergeRanks(A other);

    @Override
    public final Table buildTable() {
        Table table = buildRows();
        return table.withDiagnostics(table.isEmpty() && hasCalls ? diagnoseEmptyTable() : List.of())
                .withDiagnostics(coverage.createDiagnostics());
    }

    abstract Table buildRows();

    /** Returns the reason if the table is empty although the run has MPI calls. */
    List<Diagnostic> diagnoseEmptyTable() {
        return List.of();
    }

    final boolean hasMatches() {
        return coverage.hasMatches();
    }

    final MpiJob getMpiJob() {
        return job;
    }
}
