package sightline.ui;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.image.ImageView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import sightline.ui.model.TaskRunner;
import sightline.ui.settings.Settings;
import sightline.ui.shell.Page;
import sightline.ui.widget.Widgets;

/** The page that is shown without a run: the open buttons, the recent runs and the samples. */
final class StartPage implements Page {
    static final String TAGLINE = "Where the time goes in an Nsight Systems trace, in terms of your source lines.";
    static final String RECENT_KEY = "recent";
    static final int MAX_RECENT_RUNS = 8;
    private static final String RECORD_COMMAND = "nsys profile -t cuda,openacc,mpi,nvtx --export sqlite ./app";

    private final Settings settings;
    private final RunTabController runTabs;
    private final VBox recent = Widgets.withId("recent", Widgets.withStyle(new VBox(), "start-column"));
    private final TaskRunner taskRunner = new TaskRunner();
    private final ScrollPane content;

    StartPage(Settings settings, RunTabController runTabs) {
        this.settings = settings;
        this.runTabs = runTabs;
        ImageView icon = new ImageView(AppIcon.loadIcon(128));
        icon.setFitWidth(64);
        icon.setFitHeight(64);
        HBox head = Widgets.withStyle(
                new HBox(
                        icon,
                        new VBox(2, Widgets.createLabel("Sightline", "brand"), Widgets.createLabel(TAGLINE, "muted"))),
                "start-row");
        HBox openButtons = Widgets.withStyle(
                new HBox(
                        Widgets.createButton("Open files…", runTabs::promptForFiles, "accent"),
                        Widgets.createButton("Open directory…", runTabs::promptForDirectory),
                        Widgets.createLabel("or drop them here: one file, or one for each rank", "muted")),
                "start-row");
        TextField command = Widgets.withStyle(new TextField(RECORD_COMMAND), "command");
        command.setEditable(false);
        command.setFocusTraversable(false);
        VBox page = Widgets.withStyle(
                new VBox(
                        head,
                        openButtons,
                        new HBox(32, recent, createSampleList()),
                        new VBox(6, Widgets.createLabel("Record a trace", "section"), command)),
                "start");
        page.setMaxSize(Region.USE_PREF_SIZE, Region.USE_PREF_SIZE);
        content = Widgets.createScrollPane(new StackPane(page));
        content.setFitToHeight(true);
    }

    /** Uses the installation directory, which the launcher passes as a system property. */
    static Optional<Path> findSamplesDirectory() {
        return Optional.ofNullable(System.getProperty("sightline.home"))
                .map(processTrack -> Path.of(processTrack, "assets", "samples"))
                .filter(Files::isDirectory);
    }

    private Node createSampleList() {
        VBox column = Widgets.withId("samples", Widgets.withStyle(new VBox(), "start-column"));
        findSamplesDirectory()
                .ifPresent(directory -> column.getChildren()
                        .addAll(
                                Widgets.createLabel("Samples", "section"),
                                createEntry(
                                        "heat-naive",
                                        "OpenACC and MPI on 4 ranks, with copies in every loop",
                                        () -> runTabs.openRun(List.of(directory.resolve("heat-naive")))),
                                createEntry(
                                        "heat-tuned",
                                        "The same problem with one data region and async queues",
                                        () -> runTabs.openRun(List.of(directory.resolve("heat-tuned")))),
                                createEntry(
                                        "Compare the two",
                                        "What the change gained, and where",
                                        () -> runTabs.openComparison(
                                                directory.resolve("heat-naive"), directory.resolve("heat-tuned"))),
                                Widgets.createParagraph(
                                        "Both open with their source, heat.c. They were built with GCC, whose OpenACC events"
                                                + " reached nsys through a small shim, so they have GCC's kernel names and no"
                                                + " wait or device-init events.",
                                        "muted",
                                        "small",
                                        "indented")));
        return column;
    }

    private void refreshRecentList() {
        recent.getChildren().setAll(Widgets.createLabel("Recent", "section"));
        List<List<Path>> history = settings.getHistory(RECENT_KEY);
        for (List<Path> paths : history) {
            recent.getChildren()
                    .add(createEntry(
                            LoadingPage.formatName(paths),
                            String.valueOf(paths.getFirst().getParent()),
                            () -> runTabs.openRun(paths)));
        }
        recent.getChildren()
                .add(
                        history.isEmpty()
                                ? Widgets.createLabel(
                                        "The runs that you open will be listed here.", "muted", "indented")
                                : Widgets.withStyle(
                                        Widgets.createLink("Clear this list", this::clearRecentList),
                                        "small",
                                        "indented"));
    }

    private void clearRecentList() {
        settings.clearHistory(RECENT_KEY);
        refreshRecentList();
    }

    private Node createEntry(String name, String detail, Runnable open) {
        Label second = Widgets.createLabel(detail, "muted", "small");
        second.setTextOverrun(javafx.scene.control.OverrunStyle.CENTER_ELLIPSIS);
        Button button = Widgets.fillParent(Widgets.createButton("", open, "flat", "entry"));
        button.setMinWidth(0);
        button.setGraphic(
                new HBox(new FontIcon(Feather.ACTIVITY), new VBox(Widgets.createLabel(name, "entry-name"), second)));
        button.setAccessibleText(name);
        return button;
    }

    @Override
    public String getTitle() {
        return "Start";
    }

    @Override
    public Node getContent() {
        refreshRecentList();
        return content;
    }

    @Override
    public TaskRunner getTaskRunner() {
        return taskRunner;
    }
}
