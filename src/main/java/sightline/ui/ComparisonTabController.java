package sightline.ui;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sightline.analysis.pass.LoadedRun;
import sightline.analysis.scope.Scope;
import sightline.app.Desktop;
import sightline.app.RunSources;
import sightline.importer.RunOpener;
import sightline.model.Run;
import sightline.timeline.Timeline;
import sightline.ui.compare.ComparePage;
import sightline.ui.compare.OpenRun;
import sightline.ui.shell.Page;
import sightline.ui.shell.WindowContext;
import sightline.ui.trend.TrendPage;
import sightline.ui.widget.TabStrip;
import sightline.util.Progress;

/** Opens and reloads the tabs that compare two runs or a series. */
final class ComparisonTabController {
    private final WindowContext context;
    private final TabStrip<Page> tabs;
    private final RunOpener opener;
    private final Optional<Path> sourceDirectory;
    private final Consumer<Page> close;
    private final BiConsumer<Page, Page> replace;

    private record Candidate(String title, Runnable compare) {}

    ComparisonTabController(
            WindowContext context,
            TabStrip<Page> tabs,
            Desktop.Request request,
            Consumer<Page> close,
            BiConsumer<Page, Page> replace) {
        this.context = context;
        this.tabs = tabs;
        opener = request.opener();
        sourceDirectory = request.source();
        this.close = close;
        this.replace = replace;
    }

    void openComparison(List<Path> before, List<Path> after, Scope scope) {
        showComparison(addLoadingTab(), scope, progress -> loadRuns(List.of(before, after), progress));
    }

    void openTrend(List<List<Path>> runs, Scope scope) {
        LoadingPage loadingPage = addLoadingTab();
        loadingPage.runTask(
                progress -> TrendPage.Content.computeContent(
                        new RunSources(opener, scope).openRuns(runs, progress), progress),
                results -> replace.accept(
                        loadingPage,
                        new TrendPage(
                                context,
                                results,
                                (before, after) -> openComparison(runs.get(before), runs.get(after), scope))),
                failure -> showFailure(loadingPage, failure));
    }

    /** The run that was recorded first becomes the before run. */
    void promptForOtherRun(RunPage page) {
        OpenRun firstRun = page.getOpenRun();
        Consumer<List<Path>> withFiles = paths -> {
            if (!paths.isEmpty()) {

                showComparison(
                        addLoadingTab(),
                        Scope.ALL,
                        progress -> sortByStartTime(
                                firstRun, loadRuns(List.of(paths), progress).getFirst()));
            }
        };
        List<Candidate> candidates = new ArrayList<>();
        for (Page tab : tabs.getItems()) {
            if (tab instanceof RunPage other && !other.equals(page)) {
                candidates.add(new Candidate(
                        other.getTitle(),
                        () -> showComparison(
                                addLoadingTab(), Scope.ALL, _ -> sortByStartTime(firstRun, other.getOpenRun()))));
            }
        }
        candidates.add(new Candidate(
                "Files…",
                () -> withFiles.accept(context.files().chooseTraces("The other run: one file, or one for each rank"))));
        candidates.add(new Candidate(
                "Directory…",
                () -> withFiles.accept(context.files().chooseDirectory("The other run's directory").stream()
                        .toList())));
        context.dialogs()
                .showChoice(
                        "Compare " + page.getTitle() + " with",
                        "The run that was recorded first is shown as Before. You can swap them.",
                        candidates,
                        Candidate::title,
                        candidate -> candidate.compare().run());
    }

    private static List<OpenRun> sortByStartTime(OpenRun firstRun, OpenRun other) {
        return Stream.of(firstRun, other)
                .sorted(Comparator.comparingLong(run ->
                        run.getRun().recordings().getFirst().info().session().startNs()))
                .toList();
    }

    private LoadingPage addLoadingTab() {
        LoadingPage loadingPage = new LoadingPage("the comparison", close);
        tabs.addItem(loadingPage);
        tabs.selectItem(loadingPage);
        return loadingPage;
    }

    /** Opens all runs first, so that a bad path is reported before any is indexed. */
    private List<OpenRun> loadRuns(List<List<Path>> paths, Progress progress) {
        List<Run> runs =
                paths.stream().map(item -> opener.openRun(item, progress)).toList();
        return IntStream.range(0, runs.size())
                .mapToObj(index -> new OpenRun(
                        paths.get(index),
                        Timeline.buildTimeline(LoadedRun.loadRun(runs.get(index), progress), progress)))
                .toList();
    }

    private void showComparison(LoadingPage loadingPage, Scope scope, Function<Progress, List<OpenRun>> work) {
        loadingPage.runTask(
                work,
                runs -> {
                    ComparePage page = new ComparePage(
                            context, runs.getFirst(), runs.get(1), scope, sourceDirectory, this::reloadComparison);
                    page.getSwapSignal().addListener(same -> tabs.replaceItem(same, same));
                    replace.accept(loadingPage, page);
                },
                failure -> showFailure(loadingPage, failure));
    }

    private void showFailure(LoadingPage loadingPage, Throwable failure) {
        close.accept(loadingPage);
        context.dialogs().showError("Cannot compare", failure);
    }

    private void reloadComparison(ComparePage page) {
        List<List<Path>> paths = page.getPaths();
        Scope scope = page.getScope();
        LoadingPage loadingPage = new LoadingPage(page.getTitle(), close);
        replace.accept(page, loadingPage);
        showComparison(loadingPage, scope, progress -> loadRuns(paths, progress));
    }
}
