package sightline.app;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import sightline.analysis.scope.Scope;
import sightline.compare.baseline.BaselineFile;
import sightline.compare.profile.RecordedRun;
import sightline.compare.profile.Repeats;
import sightline.compare.profile.RunSource;
import sightline.importer.RunOpener;
import sightline.util.BadInputException;
import sightline.util.Progress;

/** Opens the arguments of a comparison, each of which is one run or one baseline. It reads no events. */
public record RunSources(RunOpener opener, Scope scope) {
    /** Each element of {@code runs} has the paths of one run. */
    public List<RunSource> openRuns(List<List<Path>> runs, Progress progress) {
        List<RunSource> sources =
                runs.stream().map(paths -> openRun(paths, progress)).toList();
        RunOpener.requireSeparateJobs(
                sources.stream().flatMap(source -> source.getRuns().stream()).toList());
        return sources;
    }

    private RunSource openRun(List<Path> paths, Progress progress) {
        return paths.size() == 1 && BaselineFile.isBaseline(paths.getFirst())
                ? BaselineFile.readBaseline(paths.getFirst(), scope)
                : new RecordedRun(opener.openRun(paths, progress), scope);
    }

    /** A run that is given twice would hide the variation between runs, and so is an error. */
    public RunSource openRepeats(List<Path> paths, Progress progress) {
        List<RunSource> sources = openRuns(paths.stream().map(List::of).toList(), progress);
        Set<Path> seenFiles = new HashSet<>();
        for (int index = 0; index < paths.size(); index++) {
            Path file = sources.get(index).getRuns().stream()
                    .map(run -> run.getFiles().getFirst())
                    .findFirst()
                    .orElse(paths.get(index));
            if (!seenFiles.add(file.toAbsolutePath().normalize())) {
                throw new BadInputException(file + " is given twice, and a run is no repeat of itself.");
            }
        }
        return new Repeats(sources);
    }
}
