package sightline.ui.timeline;

import atlantafx.base.controls.CustomTextField;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.event.EventHandler;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextInputControl;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import sightline.timeline.draw.FontMetrics;
import sightline.timeline.select.NameQuery;
import sightline.timeline.select.SearchMatches;
import sightline.ui.model.RunModel;
import sightline.ui.widget.Widgets;
import sightline.util.BadInputException;
import sightline.util.Units;

/**
 * The search field, with the count and the navigation buttons for the current highlight, which can also come from a
 * table.
 */
final class SearchBar extends HBox {
    private final RunModel model;
    private final TimelineState state;
    private final CustomTextField field = Widgets.withId("search", Widgets.createSearchField(Feather.SEARCH, ""));
    private final ToggleButton regex = Widgets.withId("search-regex", new ToggleButton(".*"));
    private final Label count = Widgets.withId("search-count", Widgets.createLabel("", "small"));
    private Optional<RunModel.Highlight> ownHighlight = Optional.empty();

    SearchBar(TimelineState state, TimelineCommands commands, Runnable leave) {
        this.state = state;
        model = state.getModel();
        getStylesheets().add(TimelinePane.STYLESHEET);
        getStyleClass().add("search-bar");
        regex.getStyleClass().add("flat");
        regex.setTooltip(new Tooltip("Regular expression"));
        List<Button> steps = List.of(
                Widgets.withId(
                        "search-previous",
                        Widgets.createIconButton(
                                Feather.CHEVRON_LEFT, "Previous match (Shift+N)", () -> commands.goToMatch(-1))),
                Widgets.withId(
                        "search-next",
                        Widgets.createIconButton(Feather.CHEVRON_RIGHT, "Next match (N)", () -> commands.goToMatch(1))),
                Widgets.withId(
                        "search-longest",
                        Widgets.createIconButton(Feather.MAXIMIZE_2, "Longest match (L)", commands::goToLongest)));
        field.setRight(regex);
        getChildren().addAll(count, field);
        getChildren().addAll(steps);
        ObservableValue<Boolean> none = state.getHighlightSearch()
                .matchesProperty()
                .map(found -> found.filter(matches -> matches.getCount() > 0).isEmpty());
        steps.forEach(step -> step.disableProperty().bind(none));

        field.textProperty().addListener((_, _, _) -> startSearch());
        regex.selectedProperty().addListener((_, _, _) -> startSearch());
        field.setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.ENTER) {
                commands.goToMatch(event.isShiftDown() ? -1 : 1);
                event.consume();
            } else if (event.getCode() == KeyCode.ESCAPE) {
                leave.run();
                event.consume();
            }
        });
        model.highlightProperty().addListener((_, _, now) -> {
            if (!now.equals(ownHighlight)) {
                ownHighlight = Optional.empty();
                field.clear();
            }
        });
        Stream.<ObservableValue<?>>of(
                        state.getHighlightSearch().matchesProperty(),
                        state.getHighlightSearch().errorProperty(),
                        state.getHighlightSearch().searchingProperty(),
                        model.selectionProperty(),
                        model.highlightProperty())
                .forEach(property -> property.addListener((_, _, _) -> showCount()));
        showCount();
        installSearchShortcut();
    }

    /** Handles the typed character, since many keyboard layouts have no separate key for a slash. */
    private void installSearchShortcut() {
        EventHandler<KeyEvent> slash = key -> {
            if (key.getCharacter().equals("/") && !(key.getTarget() instanceof TextInputControl)) {
                focusField();
            }
        };
        sceneProperty().addListener((_, before, now) -> {
            if (before != null) {
                before.removeEventHandler(KeyEvent.KEY_TYPED, slash);
            }
            if (now != null) {
                now.addEventHandler(KeyEvent.KEY_TYPED, slash);
            }
        });
    }

    void focusField() {
        field.requestFocus();
        field.selectAll();
    }

    private void startSearch() {
        String text = field.getText();
        if (text.isEmpty() && ownHighlight.isEmpty()) {
            state.getHighlightSearch().errorProperty().set("");
            return;
        }
        try {
            setHighlight(Optional.of(text)
                    .filter(_ -> !text.isEmpty())
                    .map(_ -> new RunModel.Highlight(text, NameQuery.compileQuery(text, regex.isSelected()))));
        } catch (BadInputException malformed) {
            setHighlight(Optional.empty());
            state.getHighlightSearch().errorProperty().set(malformed.getMessage());
        }
    }

    private void setHighlight(Optional<RunModel.Highlight> highlight) {
        ownHighlight = highlight;
        model.highlightProperty().set(highlight);
    }

    private void showCount() {
        String error = state.getHighlightSearch().errorProperty().get();
        Optional<SearchMatches> found =
                state.getHighlightSearch().matchesProperty().get();
        field.setPromptText(model.highlightProperty()
                .get()
                .map(highlight -> FontMetrics.ESTIMATED.truncateToWidth(highlight.title(), 400, false))
                .orElse("Search events"));
        count.getStyleClass().removeAll("muted", "problem");
        count.getStyleClass().add(error.isEmpty() ? "muted" : "problem");
        String result = state.getHighlightSearch().searchingProperty().get()
                ? "Searching…"
                : found.map(this::formatCount).orElse("");
        count.setText(error.isEmpty() ? result : error);
    }

    private String formatCount(SearchMatches matches) {
        OptionalLong number =
                model.selectionProperty().get().map(matches::findMatchNumber).orElse(OptionalLong.empty());
        if (number.isPresent()) {
            return Units.formatCount(number.getAsLong()) + " of " + Units.formatCount(matches.getCount());
        }
        return matches.getCount() == 0
                ? "No events"
                : Units.formatCount(matches.getCount(), "event") + ", "
                        + Units.formatDuration((double) matches.getTotalNs());
    }
}
