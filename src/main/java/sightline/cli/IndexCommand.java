package sightline.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import sightline.analysis.correlation.MpiTransfers;
import sightline.analysis.gpu.BusyTimes;
import sightline.analysis.openacc.DirectiveAttribution;
import sightline.analysis.pass.LoadedRun;
import sightline.analysis.steps.StepFinder;
import sightline.compare.match.ProcessSites;
import sightline.export.TextEscaper;
import sightline.importer.Shard;
import sightline.model.EventKind;
import sightline.model.Run;
import sightline.model.TracedProcess;
import sightline.timeline.Timeline;
import sightline.util.BadInputException;
import sightline.util.Parallel;
import sightline.util.Progress;
import sightline.util.Units;

@Command(
        name = "index",
        description = {
            "Build the index of traces ahead of time, so that they open at once.",
            "Under srun or mpirun, each task indexes its share of the files."
        },
        footer = {"  sightline index run.nsys-rep", "  srun sightline index job/ --cache $$SCRATCH/sightline"})
final class IndexCommand extends TraceCommand {
    /** The parts that commands derive from the events, other than the timeline. */
    private static final List<Consumer<TracedProcess>> DERIVED_PARTS = List.of(
            ProcessSites::findOrBuild,
            BusyTimes::findOrBuild,
            DirectiveAttribution::findOutermostDirectives,
            MpiTransfers::findOrBuild,
            process -> StepFinder.findSteps(process, "", new Progress()));

    @Parameters(paramLabel = "PATH", arity = "1..*", description = "The files or directories, of any number of runs.")
    private List<Path> paths = List.of();

    @Override
    int execute(Terminal terminal) throws IOException {
        Shard shard = Shard.fromEnvironment(System.getenv());
        List<Function<Progress, Optional<Run>>> recordings = createOpener().findRecordings(paths, shard);
        LongSummaryStatistics rowCounts = terminal.withProgress(progress -> {
            progress.beginStage("Indexing", recordings.size());
            return Parallel.mapTasks(recordings, opener -> {
                        // The stages of files that are indexed in parallel would overwrite each other.
                        OptionalLong rowCount =
                                indexRecording(opener, recordings.size() == 1 ? progress : new Progress());
                        progress.addProgress(1);
                        return rowCount;
                    })
                    .stream()
                    .flatMapToLong(OptionalLong::stream)
                    .summaryStatistics();
        });
        terminal.out()
                .write((shard.count() == 1 ? "" : "Task " + shard.index() + " of " + shard.count() + ": ")
                        + Units.formatCount(rowCounts.getCount(), "file") + " with "
                        + Units.formatCount(rowCounts.getSum(), "record")
                        + " indexed in "
                        + TextEscaper.escapeForTerminal(
                                getCache().getDirectory().toString()) + "\n");
        if (getCache().evictLeastRecentlyUsed() > getCache().getMaxBytes()) {
            terminal.printNote(
                    "The indexes in use exceed the cache size of "
                            + Units.formatBytes(getCache().getMaxBytes())
                            + ", so indexing another trace will evict some. Raise it with --cache-size or SIGHTLINE_CACHE_SIZE.");
        }
        return Cli.SUCCESS;
    }

    /** Returns the number of records, or empty for a file that is no trace. */
    private OptionalLong indexRecording(Function<Progress, Optional<Run>> opener, Progress progress) {
        Optional<Run> run = opener.apply(progress);
        requireStored();
        run.ifPresent(opened -> {
            LoadedRun loaded = LoadedRun.loadRun(opened, progress);
            Timeline.indexRows(loaded, progress);
            Parallel.runTasks(DERIVED_PARTS, builder -> loaded.processes().forEach(builder));
        });
        requireStored();
        return run.stream()
                .mapToLong(opened -> opened.getRowCount(EventKind.ALL))
                .findFirst();
    }

    private void requireStored() {
        getCache().findWriteFailure().ifPresent(failure -> {
            throw new BadInputException(
                    "The index cannot be stored in " + getCache().getDirectory() + ": "
                            + BadInputException.formatReason(failure) + ". Choose another directory with --cache.",
                    failure);
        });
    }
}
