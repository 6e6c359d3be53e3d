package sightline.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sightline.compare.profile.Measurement;
import sightline.table.Column;
import sightline.table.Role;
import sightline.table.Row;
import sightline.table.Table;
import sightline.table.Unit;

/** Builds a table with one row per {@link Change}. */
final class DiffTableBuilder {
    private final List<Column> columns = new ArrayList<>();
    private final List<Function<Change, @Nullable Object>> cells = new ArrayList<>();

    DiffTableBuilder addColumn(Column column, Function<Change, @Nullable Object> cell) {
        columns.add(column);
        cells.add(cell);
        return this;
    }

    DiffTableBuilder addColumnIf(boolean condition, Column column, Function<Change, @Nullable Object> cell) {
        return condition ? addColumn(column, cell) : this;
    }

    DiffTableBuilder addStatusColumn() {
        return addColumn(
                Column.createText("Status").withRole(Role.KEY_METRIC),
                change -> change.status().getKeyword());
    }

    DiffTableBuilder addNameColumns(boolean forDisplay) {
        return forDisplay
                ? addColumn(Column.createName("Name"), Change::formatDisplayName)
                : addColumn(Column.createName("Name"), Change::name)
                        .addColumn(Column.createText("Before Name"), Change::beforeName);
    }

    DiffTableBuilder addQualifierColumns(List<Column> template, boolean forDisplay) {
        IntStream.range(0, template.size())
                .forEach(index -> addColumn(
                        Column.createText(template.get(index).name()).withRole(Role.QUALIFIER),
                        change -> forDisplay && change.before() != null
                                ? Change.formatRename(
                                        change.beforeQualifiers().get(index),
                                        change.qualifiers().get(index))
                                : change.qualifiers().get(index)));
        return this;
    }

    /** A side that was not recorded is unknown, and so is the change. An absent row counts as 0. */
    DiffTableBuilder addTotalColumns(Column template, boolean knownBefore, boolean knownAfter) {
        boolean known = knownBefore && knownAfter;

        return addColumn(
                        template.createSibling("Before"),
                        change -> knownBefore ? template.createCell(change.getBeforeTotal()) : null)
                .addColumn(
                        template.createSibling("After"),
                        change -> knownAfter ? template.createCell(change.getAfterTotal()) : null)
                .addColumn(
                        template.createSibling("Change").withRole(Role.CHANGE),
                        change -> known ? computeDifference(template, change) : null)
                .addColumn(Column.createPercent("Change (%)"), change -> known ? change.getPercentChange() : null);
    }

    /** Adds the confidence interval of the change, if there are repeats. */
    DiffTableBuilder addIntervalColumns(Column template, boolean hasRepeats) {
        BiFunction<Change, ToDoubleFunction<ConfidenceInterval>, @Nullable Object> createBound =
                (change, bound) -> change.findInterval()
                        .map(interval -> template.createCell(bound.applyAsDouble(interval)))
                        .orElse(null);

        return addColumnIf(
                        hasRepeats,
                        template.createSibling("CI Low"),
                        change -> createBound.apply(change, ConfidenceInterval::low))
                .addColumnIf(
                        hasRepeats,
                        template.createSibling("CI High"),
                        change -> createBound.apply(change, ConfidenceInterval::high));
    }

    DiffTableBuilder addTimeColumns(boolean hasRepeats) {
        return addTotalColumns(Column.createDuration(""), true, true)
                .addIntervalColumns(Column.createDuration(""), hasRepeats);
    }

    /** A count per step can be fractional. */
    DiffTableBuilder addCallColumns(boolean counted, Column total) {
        if (counted) {
            addColumnPair(
                    Column.createCount("Calls"),
                    measurement -> measurement.callCount() == Math.rint(measurement.callCount())
                            ? (Object) (long) measurement.callCount()
                            : (Object) measurement.callCount());
            addColumnPair(
                    total.createSibling("Avg").withRole(Role.DETAIL),
                    measurement -> measurement.callCount() == 0 ? null : measurement.total() / measurement.callCount());
        }
        return this;
    }

    /** Adds the secondary metrics that have {@code unit}. */
    DiffTableBuilder addSecondaryColumns(List<Column> template, Unit unit) {
        IntStream.range(0, template.size())
                .filter(index -> template.get(index).unit() == unit)
                .forEach(index -> addColumnPair(
                        template.get(index).role() == Role.INCLUSIVE
                                ? template.get(index)
                                : template.get(index).withRole(Role.METRIC),
                        measurement -> Double.isNaN(measurement.secondaryMetrics()[index])
                                ? null
                                : Math.round(measurement.secondaryMetrics()[index])));
        return this;
    }

    private void addColumnPair(Column template, Function<Measurement, @Nullable Object> cell) {
        addColumn(
                        template.createSibling("Before " + template.getHeading())
                                .withRole(template.role()),
                        change -> change.before() == null ? null : cell.apply(change.before()))
                .addColumn(
                        template.createSibling("After " + template.getHeading()).withRole(template.role()),
                        change -> change.after() == null ? null : cell.apply(change.after()));
    }

    Table buildTable(String name, String title, List<Change> changes) {
        List<Row> rows = Table.createLazyRows(
                changes.size(),
                index -> Row.fromCells(cells.stream()
                                .map(cell -> cell.apply(changes.get(index)))
                                .toArray())
                        .withKey(changes.get(index)));
        return new Table(columns, rows).withName(name, title);
    }

    /** Subtracts the rounded values, so that the displayed cells add up exactly. */
    private static Object computeDifference(Column template, Change change) {
        return template.createCell(template.createCell(change.getAfterTotal()).doubleValue()
                - template.createCell(change.getBeforeTotal()).doubleValue());
    }
}
