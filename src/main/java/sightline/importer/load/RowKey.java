package sightline.importer.load;

import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import sightline.diagnostic.DiagnosticCode;
import sightline.importer.sqlite.StringTable;
import sightline.model.ColumnGroup;
import sightline.model.EventColumn;

/** The key columns of a row, as input for the decoder of a {@link TableMapping}. It records invalid values. */
public final class RowKey {
    public static final String UNKNOWN = "(unknown)";

    private final TableMapping table;
    private final long[] values;
    private final byte[] text;
    private final StringTable strings;
    private final Map<DiagnosticCode, ColumnGroup> anomalies = new EnumMap<>(DiagnosticCode.class);

    RowKey(TableMapping table, long[] values, byte[] text, StringTable strings) {
        this.table = table;
        this.values = values;
        this.text = text;
        this.strings = strings;
    }

    public boolean hasValue(String column) {
        return getOrDefault(column, EventColumn.ABSENT) != EventColumn.ABSENT;
    }

    /** Returns {@code fallback} if the column is NULL, absent or not read. */
    public long getOrDefault(String column, long fallback) {
        int index = table.getKeyColumns().indexOf(column);
        return index < 0 || values[index] == EventColumn.ABSENT ? fallback : values[index];
    }

    /** Returns 0, and records an anomaly, if the column has no value. */
    public long getRequiredLong(String column) {
        if (!hasValue(column) && !table.isOmitted(column)) {
            anomalies.merge(
                    DiagnosticCode.VALUE_MISSING,
                    table.getColumnGroup(column),
                    (first, second) -> first.includes(second) ? second : first);
        }
        return getOrDefault(column, 0);
    }

    public int getInt(String column) {
        return (int) getOrDefault(column, 0);
    }

    /** Returns the constant whose ordinal is the column's value minus {@code offset}, or {@code unknown}. */
    public <E extends Enum<E>> E getEnum(String column, int offset, E unknown) {
        E[] constants = unknown.getDeclaringClass().getEnumConstants();
        long ordinal = getOrDefault(column, -1) - offset;
        return ordinal >= 0 && ordinal < constants.length ? constants[(int) ordinal] : unknown;
    }

    /** Looks up the column's value in the string table. */
    public String resolveName(String column) {
        return resolveName(getOrDefault(column, EventColumn.ABSENT));
    }

    public String resolveName(long id) {
        String name = strings.findString(id);
        if (name == null) {
            anomalies.put(DiagnosticCode.NAME_MISSING, ColumnGroup.TIMES);
            return UNKNOWN;
        }
        return checkEncoding(name);
    }

    /** Returns {@code fallback} for a name that is not in the file, which is no anomaly. */
    public String resolveNameOrDefault(String column, String fallback) {
        return hasValue(column)
                ? Objects.requireNonNullElse(strings.findString(getOrDefault(column, 0)), fallback)
                : fallback;
    }

    /** Returns the empty string if the column has no string id. */
    public String resolveOptionalName(String column) {
        return hasValue(column) && !strings.isNone(getOrDefault(column, 0)) ? resolveName(column) : "";
    }

    public String getText() {
        return checkEncoding(new String(text, StandardCharsets.UTF_8));
    }

    private String checkEncoding(String decoded) {
        if (decoded.indexOf('\uFFFD') >= 0) {
            anomalies.put(DiagnosticCode.INVALID_UTF8, ColumnGroup.TIMES);
        }
        return decoded;
    }

    /** Returns each anomaly with the first column group that has it. */
    Map<DiagnosticCode, ColumnGroup> getAnomalies() {
        return anomalies;
    }
}
