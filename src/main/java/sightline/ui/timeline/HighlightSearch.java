package sightline.ui.timeline;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import sightline.timeline.Timeline;
import sightline.timeline.select.SearchMatches;
import sightline.ui.model.RunModel;
import sightline.util.BadInputException;

/** Finds the events of the model's highlight in the background. */
final class HighlightSearch {
    private final RunModel model;
    private final Timeline timeline;
    private final ObjectProperty<Optional<SearchMatches>> matches = new SimpleObjectProperty<>(Optional.empty());
    private final StringProperty error = new SimpleStringProperty("");
    private final List<Consumer<SearchMatches>> callbacks = new ArrayList<>();
    private final BooleanProperty searching = new SimpleBooleanProperty();

    HighlightSearch(RunModel model, Timeline timeline) {
        this.model = model;
        this.timeline = timeline;
        model.highlightProperty().addListener((_, _, now) -> startSearch(now));
    }

    /** The previous matches remain until the new ones are found, to avoid flicker. */
    ObjectProperty<Optional<SearchMatches>> matchesProperty() {
        return matches;
    }

    ReadOnlyBooleanProperty searchingProperty() {
        return searching;
    }

    /** The error message of the last search, or the empty string. */
    StringProperty errorProperty() {
        return error;
    }

    /** Runs {@code action} now, or when the current search ends. Does nothing without a highlight. */
    void runWhenFound(Consumer<SearchMatches> action) {
        if (searching.get()) {
            callbacks.add(action);
        } else {
            matches.get().ifPresent(action);
        }
    }

    private void startSearch(Optional<RunModel.Highlight> highlight) {
        callbacks.clear();
        error.set("");
        searching.set(highlight.isPresent());
        if (highlight.isEmpty()) {
            model.getTaskRunner().cancelTask(this);
            matches.set(Optional.empty());
            return;
        }
        model.getTaskRunner()
                .startTask(
                        this,
                        progress -> new SearchMatches(
                                timeline,
                                highlight.get().matches(),
                                highlight.get().eventFilter(),
                                progress),
                        this::handleResult,
                        this::handleFailure);
    }

    private void handleResult(SearchMatches result) {
        matches.set(Optional.of(result));
        searching.set(false);
        List.copyOf(callbacks).forEach(action -> action.accept(result));
        callbacks.clear();
    }

    private void handleFailure(Throwable failure) {
        searching.set(false);
        matches.set(Optional.empty());
        if (failure instanceof BadInputException) {
            error.set(failure.getMessage());
        } else {
            model.getTaskRunner().getFailureSignal().emit(failure);
        }
    }
}
