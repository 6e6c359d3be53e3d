package sightline.ui.table;

import java.util.List;
import javafx.collections.ObservableListBase;
import sightline.table.Row;

/** An observable view of a constant list that reads only the requested rows. */
final class ImmutableRowList extends ObservableListBase<Row> {
    private final List<Row> rows;

    ImmutableRowList(List<Row> rows) {
        this.rows = rows;
    }

    @Override
    public Row get(int index) {
        return rows.get(index);
    }

    @Override
    public int size() {
        return rows.size();
    }
}
