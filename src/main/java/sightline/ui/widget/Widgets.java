package sightline.ui.widget;

import atlantafx.base.controls.CustomTextField;
import atlantafx.base.controls.Message;
import atlantafx.base.theme.Styles;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Control;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.control.MenuItem;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.SplitPane;
import javafx.scene.control.Tooltip;
import javafx.scene.input.Clipboard;
import javafx.scene.input.ClipboardContent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import javafx.util.StringConverter;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import sightline.export.TextEscaper;
import sightline.ui.model.Action;

/** Factory and layout methods for the basic controls. Their styles are in {@code sightline.css}. */
public final class Widgets {
    static final int MAX_LINE_LENGTH = 400;

    private Widgets() {}

    public static <N extends Node> N withStyle(N node, String... styleClasses) {
        node.getStyleClass().addAll(styleClasses);
        return node;
    }

    public static <N extends Node> N withId(String id, N node) {
        node.setId(id);
        return node;
    }

    public static Label createLabel(String text, String... styleClasses) {
        return withStyle(new Label(text), styleClasses);
    }

    public static Label createParagraph(String text, String... styleClasses) {
        Label label = createLabel(text, styleClasses);
        label.setWrapText(true);
        label.setMinHeight(Region.USE_PREF_SIZE);
        return label;
    }

    public static Button createButton(String text, Runnable action, String... styleClasses) {
        Button button = preventShrink(withStyle(new Button(text), styleClasses));
        button.setMnemonicParsing(false);
        button.setOnAction(_ -> action.run());
        return button;
    }

    public static Button createIconButton(Ikon icon, String purpose, Runnable action) {
        Button button = createButton("", action, "flat", "icon-button");
        button.setGraphic(new FontIcon(icon));
        button.setTooltip(new Tooltip(purpose));
        button.setAccessibleText(purpose);
        return button;
    }

    /** Creates a label with a button that removes what it stands for. */
    public static HBox createChip(String text, String purpose, Runnable remove) {
        Label label = createLabel(toSingleLine(text));
        label.setTooltip(new Tooltip(label.getText()));
        return withStyle(new HBox(label, createIconButton(Feather.X, purpose, remove)), "chip");
    }

    public static Hyperlink createLink(String text, Runnable action) {
        Hyperlink link = new Hyperlink(text);
        link.setMnemonicParsing(false);
        link.setOnAction(_ -> action.run());
        return link;
    }

    public static MenuItem createMenuItem(String text, Runnable action) {
        MenuItem item = new MenuItem(text);
        item.setMnemonicParsing(false);
        item.setOnAction(_ -> action.run());
        return item;
    }

    public static MenuItem createMenuItem(Action action) {
        return createMenuItem(action.title(), action.handler());
    }

    /** Creates a region that takes the remaining space of its row. */
    public static Region createSpacer() {
        return fillParent(new Region());
    }

    /** Makes {@code region} take the remaining space of its row or column. */
    public static <R extends Region> R fillParent(R region) {
        HBox.setHgrow(region, Priority.ALWAYS);
        VBox.setVgrow(region, Priority.ALWAYS);
        region.setMaxWidth(Double.MAX_VALUE);
        return region;
    }

    /** Sets the minimum width to the preferred width. */
    public static <R extends Region> R preventShrink(R region) {
        region.setMinWidth(Region.USE_PREF_SIZE);
        return region;
    }

    public static void setVisibleAndManaged(Node node, boolean visible) {
        node.setVisible(visible);
        node.setManaged(visible);
    }

    /** Dims the results of a previous scope while the new ones are computed. */
    public static void setStale(Node node, boolean stale) {
        node.setOpacity(stale ? 0.4 : 1);
    }

    /** Escapes and truncates {@code text}, since a kernel name can be long enough to make layout slow. */
    public static String toSingleLine(String text) {
        return TextEscaper.escapeForTerminal(
                text.length() > MAX_LINE_LENGTH ? text.substring(0, MAX_LINE_LENGTH) + "…" : text);
    }

    public static Label addCopyMenu(Label label) {
        return addCopyMenu(label, label.getText());
    }

    public static <C extends Control> C addCopyMenu(C control, String text) {
        control.setContextMenu(new ContextMenu(createMenuItem("Copy", () -> copyToClipboard(text))));
        return control;
    }

    /** Creates a pane that scrolls vertically, and fits {@code content} to its width. */
    public static ScrollPane createScrollPane(Node content) {
        ScrollPane pane = new ScrollPane(content);
        // The skin caches the viewport as a bitmap, which the renderer would keep after the pane is gone.
        pane.skinProperty().addListener(_ -> pane.lookup(".viewport").setCache(false));
        pane.setFitToWidth(true);
        pane.setHbarPolicy(ScrollPane.ScrollBarPolicy.NEVER);
        return pane;
    }

    public static void copyToClipboard(String text) {
        ClipboardContent content = new ClipboardContent();
        content.putString(text);
        Clipboard.getSystemClipboard().setContent(content);
    }

    /** The text is the title, since a message's description would interpret markup in it. */
    public static Message createWarning(String text) {
        return withStyle(new Message(null, text, new FontIcon(Feather.ALERT_TRIANGLE)), Styles.WARNING);
    }

    public static CustomTextField createSearchField(Ikon icon, String prompt) {
        CustomTextField field = new CustomTextField();
        field.setLeft(new FontIcon(icon));
        field.setPromptText(prompt);
        return field;
    }

    /** Returns the converter of a choice that cannot be typed. */
    public static <T> StringConverter<T> createConverter(Function<T, String> formatter) {
        return new StringConverter<>() {
            @Override
            public String toString(@Nullable T item) {
                return item == null ? "" : formatter.apply(item);
            }

            @Override
            public T fromString(String text) {
                throw new UnsupportedOperationException("The choice is not editable");
            }
        };
    }

    /** Puts a chart beside a table, which gets a little more than half of the width. */
    public static SplitPane createTableWithChart(Node table, Node chart) {
        SplitPane pane = new SplitPane(table, chart);
        pane.setDividerPositions(0.56);
        return pane;
    }
}
