package sightline.ui.table;

import java.util.List;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import sightline.ui.widget.Widgets;
import sightline.util.Units;

/** Shows the notes of a table. More than two are collapsed to one line with a link. */
public final class NotesPane extends HBox {
    private final Label text = Widgets.fillParent(Widgets.createLabel("", "muted"));
    private final Hyperlink expandLink = Widgets.preventShrink(Widgets.createLink("", this::toggleExpanded));
    private List<String> notes = List.of();
    private boolean expanded;

    public NotesPane() {
        getStyleClass().add("notes");
        text.setWrapText(true);
        text.setMinHeight(USE_PREF_SIZE);
        setMinHeight(USE_PREF_SIZE);
        getChildren().addAll(text, expandLink);
        showNotes(notes);
    }

    public void showNotes(List<String> newNotes) {
        notes = newNotes;
        Widgets.setVisibleAndManaged(this, !notes.isEmpty());
        Widgets.setVisibleAndManaged(expandLink, notes.size() > 2);
        boolean all = expanded || notes.size() <= 2;
        text.setText(all ? String.join("\n", notes) : notes.getFirst());
        expandLink.setText(expanded ? "Fewer" : Units.formatCount(notes.size() - 1, "more note"));
    }

    private void toggleExpanded() {
        expanded = !expanded;
        showNotes(notes);
    }
}
