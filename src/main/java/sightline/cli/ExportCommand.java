package sightline.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.diagnostic.Diagnostic;
import sightline.exchange.EventFormat;
import sightline.exchange.TraceEventExporter;
import sightline.report.ReportRunner;
import sightline.report.events.EventTraceReport;
import sightline.table.Table;
import sightline.util.BadInputException;
import sightline.util.Progress;

@Command(
        name = "export",
        description = "Write all events for other tools: Parquet, or the JSON that Perfetto opens.",
        footer = {
            "  sightline export ranks/ -f parquet -o events",
            "  sightline export run.sqlite -f trace-event -o run.json --from 1s --to 2s"
        })
final class ExportCommand extends TraceCommand {
    @Parameters(paramLabel = "PATH", arity = "1..*", description = PATHS)
    private List<Path> paths = List.of();

    @Option(
            names = {"-f", "--format"},
            paramLabel = "FORMAT",
            required = true,
            description = "${COMPLETION-CANDIDATES}.")
    private EventFormat format = EventFormat.PARQUET;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "PATH",
            required = true,
            description = "The directory for parquet, or the file for trace-event.")
    private Path target = Path.of("");

    @Mixin
    private ScopeOptions scopeOptions;

    @Override
    int execute(Terminal terminal) throws IOException {
        boolean isStandardOutput = target.toString().equals("-");
        if (isStandardOutput && format == EventFormat.PARQUET) {
            throw new BadInputException("Parquet is a directory, so -o - cannot hold it.");
        }
        Scope scope = scopeOptions.createScope();
        AnalysisCache cache = new AnalysisCache(openRun(paths, terminal));
        List<Diagnostic> coverage = isStandardOutput
                ? printTraceEvents(cache, scope, terminal)
                : terminal.withProgress(progress -> format.exportEvents(cache, scope, target, progress));
        Diagnostic.formatMessages(coverage).forEach(terminal::printNote);
        return Cli.SUCCESS;
    }

    private static List<Diagnostic> printTraceEvents(AnalysisCache cache, Scope scope, Terminal terminal)
            throws IOException {
        Table events = terminal.withProgress(
                progress -> ReportRunner.runReport(cache, scope, EventTraceReport.REPORT, progress));
        TraceEventExporter.writeJson(events, terminal.out(), new Progress());
        return events.diagnostics();
    }
}
