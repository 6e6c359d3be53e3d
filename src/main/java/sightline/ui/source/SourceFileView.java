package sightline.ui.source;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.OverrunStyle;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import sightline.analysis.correlation.EventOrigins;
import sightline.model.OpenAccKind;
import sightline.model.OpenAccSite;
import sightline.model.SourceLocation;
import sightline.ui.model.RunModel;
import sightline.ui.model.Signal;
import sightline.ui.shell.WindowContext;
import sightline.ui.table.NotesPane;
import sightline.ui.widget.Widgets;
import sightline.util.BadInputException;
import sightline.util.Progress;

/** Finds and shows one source file of a run, with the cost of each directive beside its line. */
public final class SourceFileView extends BorderPane {
    private final RunModel model;
    private final WindowContext context;
    private final SourceFinder finder;
    private final CodeView code;
    private final Label path = Widgets.withId("source-path", Widgets.fillParent(Widgets.createLabel("", "muted")));
    private final Label warning =
            Widgets.withId("source-warning", Widgets.preventShrink(Widgets.createLabel("", "caution")));
    private final NotesPane notes = new NotesPane();
    private Optional<SourceLocation> targetLine = Optional.empty();
    private boolean selectsTarget;

    /** {@code directory} is the value of {@code --source}. A compact view has only the host time and the kernel time. */
    public SourceFileView(RunModel model, WindowContext context, Optional<Path> directory, boolean isCompact) {
        this.model = model;
        this.context = context;
        code = new CodeView(isCompact);
        finder = new SourceFinder(context.settings(), model.getRun().getFiles().getFirst(), directory);
        path.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
        setTop(Widgets.withStyle(
                new HBox(path, warning, Widgets.createButton("Change directory…", this::promptForDirectory, "flat")),
                "toolbar"));
        setMinSize(0, 0);
        setBottom(notes);
    }

    CodeView getCodeView() {
        return code;
    }

    /** Fires with the line that the user clicks. */
    public Signal<SourceLocation> getClickSignal() {
        return code.getClickSignal();
    }

    Optional<SourceLocation> getTargetLine() {
        return targetLine;
    }

    public void showCosts(LineCosts costs) {
        code.setCosts(costs);
        notes.showNotes(costs.getNotes());
    }

    public void navigateTo(SourceLocation line) {
        boolean sameFile =
                targetLine.filter(old -> old.file().equals(line.file())).isPresent();
        targetLine = Optional.of(line);
        selectsTarget = true;
        if (!sameFile) {
            findSourceFile(line.file(), progress -> finder.findCandidateFiles(line.file(), progress));
        } else if (code.equals(getCenter())) {
            code.navigateTo(line.line());
        }
    }

    /** Shows {@code line} and selects none, as for a directive that only another run has. */
    public void scrollTo(SourceLocation line) {
        if (targetLine.filter(shown -> shown.file().equals(line.file())).isPresent()) {
            navigateTo(line);
        }
        selectsTarget = false;
        code.getSelectionModel().clearSelection();
    }

    private void findSourceFile(String name, Function<Progress, List<Path>> search) {
        showMessage("Looking for " + name + "…");
        model.getTaskRunner()
                .startTask(
                        finder,
                        search.andThen(found -> selectTracedVersions(name, found)),
                        found -> showSearchResult(name, found),
                        this::showError);
    }

    /** Of several files of one name, prefers those whose traced lines are directives. */
    private List<Path> selectTracedVersions(String name, List<Path> files) {
        List<Path> matching = files.size() < 2
                ? files
                : files.stream()
                        .filter(Files::isReadable)
                        .filter(file -> findUnrelatedLine(name, SourceText.readFile(file))
                                .isEmpty())
                        .toList();
        return matching.isEmpty() ? files : matching;
    }

    private void showSearchResult(String name, List<Path> found) {
        if (found.size() == 1) {
            loadFile(name, found.getFirst());
        } else if (found.isEmpty()) {
            showMessage(
                    name
                            + " was not found. A trace holds only the names of files: choose your source directory once, and it is searched from then on.",
                    Widgets.createButton("Choose source directory…", this::promptForDirectory, "accent"));
        } else {
            showMessage(
                    found.size() + " files are named " + name + ". Which one was compiled?",
                    found.stream()
                            .map(match -> Widgets.createLink(match.toString(), () -> {
                                finder.rememberChoice(match);
                                loadFile(name, match);
                            }))
                            .toArray(Node[]::new));
        }
    }

    private void promptForDirectory() {
        targetLine
                .map(SourceLocation::file)
                .ifPresent(name -> context.files()
                        .chooseDirectory("The directory that " + name + " is in or under")
                        .ifPresent(directory -> findSourceFile(name, progress -> {
                            List<Path> found = SourceFinder.searchTree(directory, name, progress);
                            if (!found.isEmpty()) {
                                finder.rememberDirectory(directory);
                            }
                            if (found.size() == 1) {
                                finder.rememberChoice(found.getFirst());
                            }
                            return found;
                        })));
    }

    private void loadFile(String name, Path found) {
        model.getTaskRunner()
                .startTask(finder, _ -> SourceText.readFile(found), text -> showFile(name, text), this::showError);
    }

    /** Returns the first line at which the trace has a directive and {@code text} has none. */
    private OptionalInt findUnrelatedLine(String name, SourceText text) {
        // Other events can have the last line of a region or a routine.
        return EventOrigins.findDirectiveSites(model.getProcesses())
                .filter(site -> site.file().equals(name))
                .filter(site -> site.kind() == OpenAccKind.COMPUTE_CONSTRUCT
                        || site.kind() == OpenAccKind.UPDATE
                        || site.line() > text.lines().size())
                .mapToInt(OpenAccSite::line)
                .filter(line -> !text.isNearDirective(line))
                .min();
    }

    private void showFile(String name, SourceText text) {
        OptionalInt unrelatedLine = findUnrelatedLine(name, text);
        Path workingDirectory = Path.of("").toAbsolutePath();
        boolean near = workingDirectory.getNameCount() > 0 && text.file().startsWith(workingDirectory);
        path.setText((near ? workingDirectory.relativize(text.file()) : text.file()).toString());
        warning.setText(
                unrelatedLine.isEmpty()
                        ? ""
                        : "Probably not the traced version: no directive at line " + unrelatedLine.getAsInt()
                                + ". Costs are hidden.");
        code.showFile(name, text, unrelatedLine.isEmpty());
        setCenter(code);
        targetLine.ifPresent(selectsTarget ? this::navigateTo : this::scrollTo);
    }

    private void showError(Throwable failure) {
        showMessage(BadInputException.formatMessage(failure));
    }

    private void showMessage(String message, Node... buttons) {
        VBox box = Widgets.withStyle(new VBox(Widgets.createParagraph(message, "explanation")), "question");
        box.getChildren().addAll(buttons);
        path.setText("");
        warning.setText("");
        setCenter(Widgets.createScrollPane(box));
    }
}
