package sightline.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of a table. Rows with equal cells are equal.
 *
 * @param cells each a {@code String}, an integer, a {@code Double}, or null for unknown
 * @param keys what the row is about, such as a source location or an event, so that no view has to parse a cell
 */
public record Row(List<@Nullable Object> cells, List<Object> keys) {
    public static Row fromCells(@Nullable Object... cells) {
        return new Row(Arrays.asList(cells), List.of());
    }

    public Row appendCells(@Nullable Object... additional) {
        return appendCells(fromCells(additional));
    }

    public Row appendCells(Row additional) {
        List<@Nullable Object> all = new ArrayList<>(cells.size() + additional.cells.size());
        all.addAll(cells);
        all.addAll(additional.cells);
        return new Row(all, concatKeys(additional.keys));
    }

    /** Returns this row if {@code key} is null. */
    public Row withKey(@Nullable Object key) {
        return key == null ? this : new Row(cells, concatKeys(List.of(key)));
    }

    private List<Object> concatKeys(List<Object> additional) {
        if (keys.isEmpty() || additional.isEmpty()) {
            return keys.isEmpty() ? additional : keys;
        }
        return Stream.concat(keys.stream(), additional.stream()).toList();
    }

    public <K> Optional<K> findKey(Class<K> type) {
        return keys.stream().filter(type::isInstance).map(type::cast).findFirst();
    }

    /** Returns a row with the same keys and only the cells at {@code columnIndexes}. */
    public Row selectCells(int[] columnIndexes) {
        return new Row(
                Arrays.stream(columnIndexes)
                        .<@Nullable Object>mapToObj(cells::get)
                        .toList(),
                keys);
    }

    public @Nullable Object getCell(int column) {
        return cells.get(column);
    }

    /** Returns the empty string for a null cell. */
    public String getText(int column) {
        return Objects.toString(cells.get(column), "");
    }

    /** Returns 0 for a cell that is no number. */
    public double getDouble(int column) {
        return cells.get(column) instanceof Number number ? number.doubleValue() : 0;
    }

    /** Returns 0 for a cell that is no number. */
    public long getLong(int column) {
        return cells.get(column) instanceof Number number ? number.longValue() : 0;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Row row && cells.equals(row.cells);
    }

    @Override
    public int hashCode() {
        return cells.hashCode();
    }
}
