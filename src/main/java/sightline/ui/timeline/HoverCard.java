package sightline.ui.timeline;

import java.util.List;
import java.util.stream.Collectors;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import sightline.export.TextEscaper;
import sightline.timeline.select.EventDetails;
import sightline.ui.widget.Widgets;

/** The tooltip of the timeline. It is a node instead of a popup window, so that it follows the pointer over ssh too. */
final class HoverCard extends VBox {
    private static final int MAX_TITLE_LENGTH = 200;

    private final Label title = Widgets.createLabel("", "strong");
    private final Label names = Widgets.createLabel("", "muted");
    private final Label values = Widgets.createLabel("");

    private final HBox lines = new HBox(10, names, values);

    HoverCard() {
        setId("hover-card");
        setMouseTransparent(true);
        getChildren().addAll(title, lines);
    }

    void showProperties(String heading, List<EventDetails.Property> properties) {
        title.setText(
                TextEscaper.escapeForTerminal(heading.substring(0, Math.min(heading.length(), MAX_TITLE_LENGTH))));
        names.setText(properties.stream().map(EventDetails.Property::name).collect(Collectors.joining("\n")));
        values.setText(properties.stream().map(EventDetails.Property::value).collect(Collectors.joining("\n")));
        Widgets.setVisibleAndManaged(lines, !properties.isEmpty());
        setVisible(true);
    }
}
