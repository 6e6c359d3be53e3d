package sightline.ui;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.application.Platform;
import sightline.analysis.scope.Scope;
import sightline.app.Desktop;
import sightline.importer.MultipleRunsException;
import sightline.timeline.Timeline;
import sightline.ui.model.TaskRunner;
import sightline.ui.shell.Dialogs;
import sightline.ui.shell.Page;
import sightline.ui.shell.WindowContext;
import sightline.ui.widget.TabStrip;

/** Opens runs in tabs, and prompts for the choices that this requires. */
final class RunTabController {
    private final WindowContext context;
    private final TabStrip<Page> tabs;
    private final Desktop.Request startupRequest;
    private final Consumer<Page> close;
    private final ComparisonTabController comparisons;
    private final TaskRunner settingsWriter = new TaskRunner();

    RunTabController(WindowContext context, TabStrip<Page> tabs, Desktop.Request startupRequest, Consumer<Page> close) {
        this.context = context;
        this.tabs = tabs;
        this.startupRequest = startupRequest;
        this.close = close;
        comparisons = new ComparisonTabController(context, tabs, startupRequest, close, this::replacePage);
    }

    void openAsRequested() {
        List<List<Path>> originalRequest = startupRequest.runs();
        if (originalRequest.size() == 2) {
            comparisons.openComparison(originalRequest.getFirst(), originalRequest.get(1), startupRequest.scope());
        } else if (originalRequest.size() > 2) {
            comparisons.openTrend(originalRequest, startupRequest.scope());
        } else {
            originalRequest.forEach(paths -> openRun(new RunRequest(paths, startupRequest.scope()), _ -> {}));
        }
    }

    void openComparison(Path before, Path after) {
        comparisons.openComparison(List.of(before), List.of(after), Scope.ALL);
    }

    void compareWith(RunPage page) {
        comparisons.promptForOtherRun(page);
    }

    void promptForFiles() {
        openRun(context.files().chooseTraces("Open a run: one file, or one for each rank"));
    }

    void promptForDirectory() {
        context.files()
                .chooseDirectory("Open a directory of traces")
                .map(List::of)
                .ifPresent(this::openRun);
    }

    void openRun(List<Path> paths) {
        if (!paths.isEmpty()) {
            openRun(new RunRequest(paths, Scope.ALL), _ -> {});
        }
    }

    void openRun(RunRequest request, Consumer<RunPage> callback) {
        LoadingPage loadingPage = new LoadingPage(LoadingPage.formatName(request.paths()), close);
        Optional<Page> start = tabs.selectedProperty().get().filter(StartPage.class::isInstance);
        tabs.addItem(loadingPage);
        tabs.selectItem(loadingPage);
        start.ifPresent(close);
        loadRun(loadingPage, request, callback);
    }

    /** Reloads the run in the same tab. */
    void reopenRun(RunPage page, RunRequest request) {
        LoadingPage loadingPage = new LoadingPage(page.getTitle(), close);
        replacePage(page, loadingPage);
        loadRun(loadingPage, request, _ -> {});
    }

    private void loadRun(LoadingPage loadingPage, RunRequest request, Consumer<RunPage> callback) {
        loadingPage.runTask(
                progress -> Timeline.buildIncrementally(
                        startupRequest.opener().openRun(request.paths(), progress),
                        progress,
                        preview -> Platform.runLater(() -> loadingPage.showPreview(preview, context.dark()))),
                timeline -> {
                    RunPage page = new RunPage(context, this, timeline, request, startupRequest.source());
                    replacePage(loadingPage, page);
                    addToRecent(request.paths());
                    callback.accept(page);
                },
                failure -> handleFailure(loadingPage, request, failure, callback));
    }

    private void handleFailure(
            LoadingPage loadingPage, RunRequest request, Throwable failure, Consumer<RunPage> callback) {
        close.accept(loadingPage);
        if (failure instanceof MultipleRunsException multipleRuns) {
            context.dialogs()
                    .showChoice(
                            "Which run?",
                            "These files are from " + multipleRuns.getRuns().size()
                                    + " different runs, and are not added up.",
                            multipleRuns.getRuns(),
                            LoadingPage::formatName,
                            paths -> openRun(new RunRequest(paths, request.scope()), callback),
                            new Dialogs.Choice(
                                    "Show the trend of all",
                                    () -> comparisons.openTrend(multipleRuns.getRuns(), request.scope())));
        } else {
            context.dialogs().showError("Cannot open " + loadingPage.getTitle(), failure);
        }
    }

    private void replacePage(Page old, Page page) {
        old.getTaskRunner().cancelAll();
        old.close();
        page.getTaskRunner()
                .getFailureSignal()
                .addListener(failure -> context.dialogs().showError(page.getTitle(), failure));
        tabs.replaceItem(old, page);
    }

    private void addToRecent(List<Path> paths) {
        context.settings().addToHistory(StartPage.RECENT_KEY, paths, StartPage.MAX_RECENT_RUNS);
        settingsWriter.startTask(
                this, _ -> context.settings().saveChanges(), problem -> problem.ifPresent(context.messages()::emit));
    }
}
