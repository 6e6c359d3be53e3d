package sightline.ui;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.control.MenuBar;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.stage.Stage;
import javafx.stage.WindowEvent;
import sightline.app.Desktop;
import sightline.ui.model.Action;
import sightline.ui.model.Signal;
import sightline.ui.settings.Settings;
import sightline.ui.shell.Dialogs;
import sightline.ui.shell.FilePicker;
import sightline.ui.shell.Menus;
import sightline.ui.shell.Page;
import sightline.ui.shell.Theme;
import sightline.ui.shell.WindowContext;
import sightline.ui.shell.WindowLayout;
import sightline.ui.shell.WindowStatusBar;
import sightline.ui.widget.TabStrip;
import sightline.ui.widget.Widgets;
import sightline.util.Units;

/** The main window: its tabs, the menus of the selected tab, and the status bar. */
public final class MainWindow {
    private final Stage stage;
    private final BorderPane root = new BorderPane();
    private final MenuBar menuBar = Widgets.preventShrink(new MenuBar());
    private final HBox tools = Widgets.withStyle(new HBox(), "tools");
    private final TabStrip<Page> tabs =
            Widgets.withId("runs", new TabStrip<>(Page::getTitle, Optional.of(this::closePage)));
    private final Dialogs dialogs = new Dialogs(root);
    private final ObjectProperty<Theme> theme;
    private final WindowContext context;
    private final WindowStatusBar status;
    private final RunTabController runTabs;
    private final StartPage startPage;

    /** Shows the window, and starts to open the runs of {@code request}. */
    public MainWindow(Stage stage, Settings settings, FilePicker files, Desktop.Request request) {
        this.stage = stage;
        theme = new SimpleObjectProperty<>(Theme.fromSettings(settings));
        context = new WindowContext(settings, dialogs, files, new Signal<>(), theme.isEqualTo(Theme.DARK));
        status = new WindowStatusBar(context.messages(), this::showShortcuts);
        runTabs = new RunTabController(context, tabs, request, this::closePage);
        startPage = new StartPage(settings, runTabs);
        root.setTop(Widgets.withStyle(new HBox(menuBar, Widgets.fillParent(tabs), tools), "top-row"));
        root.setBottom(status);
        tabs.selectedProperty().addListener(_ -> showPage());

        // The key for a question mark differs between keyboard layouts, so it cannot be a menu accelerator.
        root.addEventHandler(KeyEvent.KEY_TYPED, key -> {
            if (key.getCharacter().equals("?")) {
                showShortcuts();
            }
        });
        FileDrop.installHandlers(root, runTabs::openRun);

        stage.getIcons().setAll(AppIcon.loadAllSizes());
        stage.addEventHandler(WindowEvent.WINDOW_HIDING, _ -> shutDown());
        showPage();
        WindowLayout.showStage(stage, dialogs, settings);
        getCurrentPage().focus();
        runTabs.openAsRequested();
    }

    public Page getCurrentPage() {
        return tabs.selectedProperty().get().orElse(startPage);
    }

    /** Shows an error that no other handler caught. */
    void showUncaughtError(Throwable failure) {
        if (!dialogs.isOpen()) {
            dialogs.showError("Unexpected error", failure);
        }
    }

    private void showPage() {
        Page page = getCurrentPage();
        root.setCenter(page.getContent());
        tools.getChildren().setAll(page.createToolbarNodes());
        // Clearing the menus removes their accelerators from the scene, which would otherwise retain a closed run.
        menuBar.getMenus().forEach(menu -> menu.getItems().clear());
        menuBar.getMenus().setAll(Menus.createMenus(createActions()));
        status.bindToPage(page);
        stage.setTitle(page.equals(startPage) ? "Sightline" : page.getTitle() + " - Sightline");
        if (!dialogs.isOpen()) {
            page.focus();
        }
    }

    private List<Action.Group> createActions() {
        List<Action.Group> groups = new ArrayList<>();
        groups.add(new Action.Group(
                "File",
                "Files",
                List.of(
                        Action.createAction("Open files…", "Shortcut+O", runTabs::promptForFiles),
                        Action.createAction("Open directory…", "Shortcut+Shift+O", runTabs::promptForDirectory),
                        Action.createAction("Recent runs and samples", "Shortcut+N", this::showStart))));
        groups.addAll(getCurrentPage().createActions());
        groups.add(new Action.Group(
                "File",
                "Files",
                List.of(
                        Action.createAction(
                                "Close tab",
                                "Shortcut+W",
                                () -> tabs.selectedProperty().get().ifPresent(this::closePage)),
                        Action.createAction("Quit", "Shortcut+Q", stage::close))));
        groups.add(new Action.Group(
                "View",
                "Window",
                List.of(
                        Action.createAction("Next tab", "Shortcut+Page Down", () -> tabs.selectAdjacent(1)),
                        Action.createAction("Previous tab", "Shortcut+Page Up", () -> tabs.selectAdjacent(-1)),
                        Action.createAction("Toggle dark theme", "Shortcut+Shift+L", this::toggleTheme),
                        Action.createAction(
                                "Cancel background tasks",
                                "Shift+Esc",
                                () -> getCurrentPage().stopTasks()))));
        groups.add(new Action.Group(
                "Help",
                "Window",
                List.of(
                        Action.createAction("Keyboard shortcuts (?)", "F1", this::showShortcuts),
                        Action.createAction("About Sightline", this::showAbout))));
        return groups;
    }

    private void showStart() {
        if (!tabs.getItems().isEmpty()) {
            if (!tabs.getItems().contains(startPage)) {
                tabs.addItem(startPage);
            }
            tabs.selectItem(startPage);
        }
    }

    private void closePage(Page page) {
        page.getTaskRunner().cancelAll();
        page.close();
        tabs.removeItem(page);
    }

    private void toggleTheme() {
        theme.set(theme.get().getOpposite());
        theme.get().saveTo(context.settings());
        theme.get().applyTo(stage.getScene());
    }

    private void showShortcuts() {
        dialogs.showDialog("Keyboard shortcuts", Menus.createShortcutList(createActions()), List.of());
    }

    private void showAbout() {
        String version =
                Objects.requireNonNullElse(MainWindow.class.getPackage().getImplementationVersion(), "");
        dialogs.showDialog(
                "Sightline " + version,
                Widgets.createParagraph(StartPage.TAGLINE + "\n\nIt only reads your traces, and uses no network.\nJava "
                        + Runtime.version() + ", with up to "
                        + Units.formatBytes((double) Runtime.getRuntime().maxMemory())
                        + " of memory."),
                List.of(new Dialogs.Choice("Close", () -> {})));
    }

    private void shutDown() {
        WindowLayout.saveGeometry(stage, context.settings());
        tabs.getItems().forEach(this::closePage);
        context.settings().saveChanges().ifPresent(System.err::println);
    }
}
