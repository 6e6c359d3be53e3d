package sightline.exchange;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.diagnostic.Diagnostic;
import sightline.export.AtomicFileWriter;
import sightline.report.ReportRunner;
import sightline.report.events.EventTraceReport;
import sightline.table.Table;
import sightline.util.BadInputException;
import sightline.util.Progress;

/** The formats in which other tools read the events of a run. */
public enum EventFormat {
    PARQUET("parquet"),
    TRACE_EVENT("trace-event");

    private final String id;

    EventFormat(String id) {
        this.id = id;
    }

    @Override
    public String toString() {
        return id;
    }

    /** Writes the events in scope to {@code target}, and returns the diagnostics on their coverage. */
    public List<Diagnostic> exportEvents(AnalysisCache cache, Scope scope, Path target, Progress progress) {
        Table events = ReportRunner.runReport(cache, scope, EventTraceReport.REPORT, progress);
        try {
            switch (this) {
                case PARQUET -> ParquetExporter.writeDirectory(events, target, progress);
                case TRACE_EVENT ->
                    AtomicFileWriter.writeText(
                            target,
                            cache.getRun().getFiles(),
                            out -> TraceEventExporter.writeJson(events, out, progress));
            }
        } catch (IOException failure) {
            throw BadInputException.createWriteError(target, failure);
        }
        return events.diagnostics();
    }
}
