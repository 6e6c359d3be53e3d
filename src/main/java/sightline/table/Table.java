package sightline.table;

import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import sightline.diagnostic.Diagnostic;

/**
 * A result, ready to be shown or written.
 *
 * @param name the report name, used as the file name and the JSON key
 * @param rows may make each row anew when asked for it, on any thread: see {@link #createLazyRows}
 * @param diagnostics what the rows cover, or why there are none
 */
public record Table(String name, String title, List<Column> columns, List<Row> rows, List<Diagnostic> diagnostics) {
    public Table(List<Column> columns, List<Row> rows) {
        this("", "", columns, rows, List.of());
    }

    /** Returns a list that creates each row on access, for tables with millions of rows. */
    public static List<Row> createLazyRows(int size, IntFunction<Row> rowProvider) {
        return new AbstractList<>() {
            @Override
            public Row get(int index) {
                return rowProvider.apply(Objects.checkIndex(index, size));
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    public Table withName(String newName, String newTitle) {
        return new Table(newName, newTitle, columns, rows, diagnostics);
    }

    public Table withRows(List<Row> newRows) {
        return new Table(name, title, columns, newRows, diagnostics);
    }

    public Table withDiagnostics(List<Diagnostic> added) {
        return new Table(
                name,
                title,
                columns,
                rows,
                Stream.concat(diagnostics.stream(), added.stream()).distinct().toList());
    }

    public Table withDiagnosticIf(boolean condition, Diagnostic diagnostic) {
        return condition ? withDiagnostic(diagnostic) : this;
    }

    public List<String> formatNotes() {
        return Diagnostic.formatMessages(diagnostics);
    }

    public Table withDiagnostic(Diagnostic diagnostic) {
        return withDiagnostics(List.of(diagnostic));
    }

    public boolean isEmpty() {
        return rows.isEmpty();
    }

    public int findColumn(String columnName) {
        return IntStream.range(0, columns.size())
                .filter(index -> columns.get(index).name().equals(columnName))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(name + " has no column " + columnName));
    }

    public OptionalInt findColumn(Role role) {
        return findColumns(role).findFirst();
    }

    public IntStream findColumns(Unit unit) {
        return IntStream.range(0, columns.size())
                .filter(index -> columns.get(index).unit() == unit);
    }

    public IntStream findColumns(Role role) {
        return IntStream.range(0, columns.size())
                .filter(index -> columns.get(index).role() == role);
    }
}
