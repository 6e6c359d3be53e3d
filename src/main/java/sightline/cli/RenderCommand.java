package sightline.cli;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import sightline.analysis.pass.AnalysisCache;
import sightline.analysis.scope.Scope;
import sightline.chart.FlameGraph;
import sightline.chart.FlameMetric;
import sightline.chart.StepChart;
import sightline.chart.StepSeries;
import sightline.export.AtomicFileWriter;
import sightline.export.AtomicFileWriter.ContentWriter;
import sightline.model.Run;
import sightline.report.ReportRunner;
import sightline.report.calltree.CallTreeReport;
import sightline.report.nsys.ReportRequest;
import sightline.report.registry.ReportRegistry;
import sightline.table.ColumnNames;
import sightline.table.RowHierarchy;
import sightline.table.Table;
import sightline.timeline.color.Palette;
import sightline.timeline.draw.Geometry;
import sightline.timeline.draw.SvgExporter;
import sightline.util.BadInputException;
import sightline.util.Progress;

@Command(
        name = "render",
        description = "Draw the timeline, a flame graph or the steps into an SVG file. Needs no display.",
        footer = {
            "  sightline render run.sqlite -o run.svg",
            "  sightline render ranks/ -o step.svg --from 1.2s --to 1.21s --rank 0-1",
            "  sightline render ranks/ -o ranks.svg --skip-startup --collapse",
            "  sightline render run.sqlite -o cpu.svg --view flame -r cpu_call_tree"
        })
final class RenderCommand extends TraceCommand {
    private static final int MIN_WIDTH_PX = 400;
    private static final int MAX_WIDTH_PX = 20_000;

    private static final int STEPS_HEIGHT_PX = 480;

    enum View {
        TIMELINE,
        FLAME,
        STEPS
    }

    @Option(names = "--view", paramLabel = "VIEW", description = "What to draw: timeline (default), flame or steps.")
    private View view = View.TIMELINE;

    @Option(
            names = {"-r", "--report"},
            paramLabel = "NAME",
            description = "The tree of a flame graph: call_tree (default) or cpu_call_tree, with its arguments.")
    private String treeName = CallTreeReport.REPORT.name();

    @Option(
            names = "--metric",
            paramLabel = "COLUMN",
            description = "The widths of a flame graph, such as 'Kernel Time'. Default: the total.")
    private @Nullable String metricName;

    @Parameters(paramLabel = "PATH", arity = "1..*", description = PATHS)
    private List<Path> paths;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE.svg",
            required = true,
            description = "The file to write.")
    private Path file = Path.of("");

    @Option(
            names = "--width",
            paramLabel = "PIXELS",
            description = "The image width in pixels. Default: ${DEFAULT-VALUE}.")
    private int width = 1600;

    @Option(names = "--dark", description = "Use the dark theme.")
    private boolean dark;

    @Option(names = "--collapse", description = "One row for each rank, as is the default for more than 8.")
    private boolean collapse;

    @Option(names = "--rows", paramLabel = "TEXT", description = "Only the rows whose names contain this.")
    private String rows = "";

    @Option(
            names = "--highlight",
            paramLabel = "TEXT",
            description = "Dim all events or nodes but those with this in their names.")
    private String highlight = "";

    @Option(names = "--critical-path", description = "Underline the critical path, and dim the rest.")
    private boolean showsPath;

    @Option(names = "--no-messages", description = "Omit the arrows of MPI messages.")
    private boolean noMessages;

    @Mixin
    private ScopeOptions scopeOptions;

    @Override
    int execute(Terminal terminal) {
        if (width < MIN_WIDTH_PX || width > MAX_WIDTH_PX) {
            throw new BadInputException("--width must be from " + MIN_WIDTH_PX + " to " + MAX_WIDTH_PX + ".");
        }
        if (file.toString().toLowerCase(Locale.ROOT).matches(".*\\.(png|jpe?g|pdf)")) {
            throw new BadInputException("render writes SVG, so " + file + " should end in .svg.");
        }
        Scope requested = scopeOptions.createScope();
        Run run = openRun(paths, terminal);
        ContentWriter<Writer> image = terminal.withProgress(progress -> switch (view) {
            case TIMELINE ->
                new TimelinePicture(width, dark, collapse, rows, highlight, showsPath, !noMessages)
                        .renderRun(run, requested, progress);
            case FLAME -> renderFlameGraph(run, requested, progress);
            case STEPS -> renderSteps(run, requested, progress);
        });
        try {
            AtomicFileWriter.writeText(file, run.getFiles(), image);
        } catch (IOException failure) {
            throw BadInputException.createWriteError(file, failure);
        }
        return Cli.SUCCESS;
    }

    private ContentWriter<Writer> renderFlameGraph(Run run, Scope scope, Progress progress) {
        ReportRequest request = ReportRequest.parseRequest(treeName);
        if (!ReportRegistry.isTreeReport(request.report())) {
            throw new BadInputException("A flame graph needs call_tree or cpu_call_tree, not " + treeName + ".");
        }
        Table table =
                ReportRunner.runReport(new AnalysisCache(run), scope, request.createReport(Optional.empty()), progress);
        List<FlameMetric> metrics = FlameMetric.findMetrics(table);
        if (metrics.isEmpty()) {
            throw new BadInputException(
                    run.getName() + " has no " + table.name() + " to draw. " + String.join(" ", table.formatNotes()));
        }
        FlameMetric metric = metrics.stream()
                .filter(candidate ->
                        metricName == null || candidate.index() == ColumnNames.resolveColumn(table, metricName))
                .findFirst()
                .orElseThrow(() -> new BadInputException(
                        "--metric must be one of " + metrics + " for this run, not " + metricName + "."));
        FlameGraph graph = new FlameGraph(new RowHierarchy(table.rows(), table.rows()), metric, null);
        Geometry geometry = new Geometry(width, graph.computeHeight(new Geometry(width, 1, 0, 1)), 0, 1);
        String part = highlight.toLowerCase(Locale.ROOT);
        return out -> SvgExporter.writeDocument(
                geometry,
                surface -> graph.paintGraph(
                        surface,
                        geometry,
                        Palette.forTheme(dark),
                        path -> path.name().toLowerCase(Locale.ROOT).contains(part),
                        null),
                out);
    }

    private ContentWriter<Writer> renderSteps(Run run, Scope scope, Progress progress) {
        StepSeries series = StepSeries.computeSeries(new AnalysisCache(run), scope, progress)
                .orElseThrow(() -> new BadInputException(
                        run.getName() + " has no steps to draw" + (scope.isUnrestricted() ? "." : " in this scope.")));
        Geometry geometry = new Geometry(width, STEPS_HEIGHT_PX, 0, 1);
        return out -> SvgExporter.writeDocument(
                geometry, surface -> new StepChart(series, geometry).paintChart(surface, Palette.forTheme(dark)), out);
    }
}
