package sightline.ui.shell;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import sightline.ui.model.Action;
import sightline.ui.widget.Widgets;

/** Builds the menu bar and the shortcut list from the same actions. */
public final class Menus {
    private static final List<String> LEADING_MENUS = List.of("File", "View");
    private static final String LAST_MENU = "Help";
    private static final int KEY_COLUMNS = 3;

    private Menus() {}

    /** The accelerators are active while the menus are in a menu bar. */
    public static List<Menu> createMenus(List<Action.Group> groups) {
        Map<String, Menu> menus = new LinkedHashMap<>();
        for (Action.Group group : sortGroups(groups)) {
            List<MenuItem> items = menus.computeIfAbsent(group.menu(), title -> new Menu(title))
                    .getItems();
            if (!items.isEmpty()) {
                items.add(new SeparatorMenuItem());
            }
            for (Action action : group.actions()) {
                MenuItem item = Widgets.createMenuItem(action);
                action.shortcut().ifPresent(item::setAccelerator);
                items.add(item);
            }
        }
        return List.copyOf(menus.values());
    }

    private static List<Action.Group> sortGroups(List<Action.Group> groups) {
        return groups.stream()
                .filter(group -> !group.actions().isEmpty())
                .sorted(Comparator.comparingInt(group -> LEADING_MENUS.contains(group.menu())
                        ? LEADING_MENUS.indexOf(group.menu())
                        : LEADING_MENUS.size() + (group.menu().equals(LAST_MENU) ? 1 : 0)))
                .toList();
    }

    /** Lists the actions that have a shortcut by group, in columns of about equal length. */
    public static Node createShortcutList(List<Action.Group> groups) {
        Map<String, List<Node>> sections = new LinkedHashMap<>();
        for (Action.Group group : sortGroups(groups)) {
            for (Action action : group.actions()) {
                action.shortcut()
                        .ifPresent(keys -> sections.computeIfAbsent(group.title(), _ -> new ArrayList<>())
                                .add(createShortcutLine(action.title(), keys.getDisplayText())));
            }
        }
        List<VBox> columns = Stream.generate(() -> Widgets.withStyle(new VBox(), "key-column"))
                .limit(KEY_COLUMNS)
                .toList();
        sections.forEach((title, lines) -> {
            VBox shortest = Collections.min(
                    columns,
                    Comparator.comparingInt(column -> column.getChildren().size()));
            shortest.getChildren().add(Widgets.createLabel(title, "section"));
            shortest.getChildren().addAll(lines);
        });
        return Widgets.createScrollPane(new HBox(28, columns.toArray(Node[]::new)));
    }

    private static Node createShortcutLine(String title, String keys) {
        return Widgets.withStyle(
                new HBox(
                        Widgets.fillParent(Widgets.createLabel(title.replace("…", ""))),
                        Widgets.preventShrink(Widgets.createLabel(keys, "key"))),
                "key-line");
    }
}
