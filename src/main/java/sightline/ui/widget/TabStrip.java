package sightline.ui.widget;

import atlantafx.base.controls.Tab;
import atlantafx.base.controls.TabLine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import sightline.ui.model.Action;

/** A tab line with one tab for each item. It has no content area, so it can share a row with other controls. */
public final class TabStrip<T> extends TabLine {
    private final Map<Tab, T> itemsByTab = new HashMap<>();
    private final ReadOnlyObjectWrapper<Optional<T>> selected = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final Function<T, String> title;
    private final Optional<Consumer<T>> onClose;

    /** The tabs have close buttons if {@code onClose} is present. It must call {@link #removeItem}. */
    public TabStrip(Function<T, String> title, Optional<Consumer<T>> onClose) {
        this.title = title;
        this.onClose = onClose;
        setAnimated(false);
        setFocusTraversable(false);
        setTabDragPolicy(Tab.DragPolicy.FIXED);
        setTabResizePolicy(Tab.ResizePolicy.COMPUTED_WIDTH);
        setTabClosingPolicy(onClose.isPresent() ? Tab.ClosingPolicy.ALL_TABS : Tab.ClosingPolicy.NO_TABS);
        getSelectionModel().selectedItemProperty().addListener(_ -> updateSelection());
    }

    private void updateSelection() {
        selected.set(Optional.ofNullable(itemsByTab.get(getSelectionModel().getSelectedItem())));
    }

    public List<T> getItems() {
        return getTabs().stream().map(itemsByTab::get).toList();
    }

    public ReadOnlyObjectProperty<Optional<T>> selectedProperty() {
        return selected.getReadOnlyProperty();
    }

    public void addItem(T item) {
        Tab tab = new Tab(title.apply(item));
        tab.setOnCloseRequest(request -> {
            request.consume();
            onClose.ifPresent(close -> close.accept(itemsByTab.get(tab)));
        });
        itemsByTab.put(tab, item);
        getTabs().add(tab);
    }

    public void replaceItem(T old, T item) {
        Tab tab = getTabs().get(getItems().indexOf(old));
        itemsByTab.put(tab, item);
        tab.setText(title.apply(item));
        updateSelection();
    }

    public void removeItem(T item) {
        itemsByTab.remove(getTabs().remove(getItems().indexOf(item)));
        updateSelection();
    }

    public void selectItem(T item) {
        getSelectionModel().select(getItems().indexOf(item));
    }

    /** Creates an action that selects each tab. The first nine have a number shortcut. */
    public List<Action> createSelectActions() {
        List<Action> actions = new ArrayList<>();
        for (T item : getItems()) {
            int number = actions.size() + 1;
            actions.add(
                    number <= 9
                            ? Action.createAction(title.apply(item), "Shortcut+" + number, () -> selectItem(item))
                            : Action.createAction(title.apply(item), () -> selectItem(item)));
        }
        return actions;
    }

    /** Moves the selection by {@code offset} tabs, wrapping around at the ends. */
    public void selectAdjacent(int offset) {
        selected.get()
                .ifPresent(_ -> getSelectionModel()
                        .select(Math.floorMod(
                                getSelectionModel().getSelectedIndex() + offset,
                                getTabs().size())));
    }

    /** A click on a tab leaves the focus in the timeline or the table. */
    @Override
    public void requestFocus() {}
}
