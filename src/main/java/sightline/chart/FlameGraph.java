package sightline.chart;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sightline.analysis.calltree.CallLabel;
import sightline.table.Row;
import sightline.table.RowHierarchy;
import sightline.table.TreePath;
import sightline.timeline.color.Palette;
import sightline.timeline.draw.Geometry;
import sightline.timeline.draw.PixelRect;
import sightline.timeline.draw.Surface;
import sightline.util.Units;

/**
 * Draws a tree table with callers above their callees, each as wide as its metric. The top bar is the whole tree, or
 * the path to the node that is zoomed to.
 *
 * @param zoom the node that has the full width, or null for the whole tree
 */
public record FlameGraph(
        RowHierarchy tree, FlameMetric metric, @Nullable TreePath zoom) {
    private static final int LEVEL_HEIGHT = 19;
    private static final int TEXT_PADDING = 4;
    private static final double DIMMED_OPACITY = 0.25;

    /** A change of this fraction has the full color. */
    private static final double SATURATED_CHANGE = 0.5;

    /** A node and its area. */
    public record Box(Row row, PixelRect area) {
        public TreePath getPath() {
            return RowHierarchy.getPath(row);
        }
    }

    private List<Row> getTopRows() {
        return zoom == null
                ? tree.getChildren(null)
                : tree.findRow(zoom).stream().toList();
    }

    private double sumValues(List<Row> rows) {
        return rows.stream().mapToDouble(metric::getValue).sum();
    }

    /** Returns the nodes that are at least a pixel wide. */
    public List<Box> layOutBoxes(Geometry geometry) {
        List<Box> boxes = new ArrayList<>();
        List<Row> top = getTopRows();
        addBoxes(
                top,
                0,
                geometry.width() / sumValues(top),
                getTopBar(geometry).bottom(),
                geometry.toPixels(LEVEL_HEIGHT),
                boxes);
        return boxes;
    }

    private void addBoxes(List<Row> siblings, double left, double scale, int top, int height, List<Box> boxes) {
        double x = left;
        for (Row row : siblings.stream()
                .sorted(Comparator.comparingDouble(metric::getValue).reversed())
                .toList()) {
            double width = scale * metric.getValue(row);
            if (width >= 1) {
                boxes.add(new Box(
                        row, new PixelRect((int) Math.round(x), top, (int) Math.round(x + width), top + height)));
                addBoxes(tree.getChildren(RowHierarchy.getPath(row)), x, scale, top + height, height, boxes);
                x += width;
            }
        }
    }

    public static PixelRect getTopBar(Geometry geometry) {
        return geometry.getBounds().withY(0, geometry.toPixels(LEVEL_HEIGHT));
    }

    /** Returns the height that shows every level. */
    public int computeHeight(Geometry geometry) {
        return layOutBoxes(geometry).stream()
                .mapToInt(box -> box.area().bottom())
                .max()
                .orElse(getTopBar(geometry).bottom());
    }

    /** Returns the name of a node with its value, and its share of the whole tree. */
    public String describeRow(Row row) {
        return RowHierarchy.getPath(row).name() + ": " + metric.formatValue(row) + ", "
                + Units.formatFixed(100 * metric.getValue(row) / sumValues(tree.getChildren(null)), 1) + "%";
    }

    /** Dims the nodes that are not {@code highlighted}, and outlines the {@code selected} one. */
    public void paintGraph(
            Surface surface,
            Geometry geometry,
            Palette palette,
            Predicate<TreePath> highlighted,
            @Nullable TreePath selected) {
        surface.setClip(geometry.getBounds());
        surface.fillRect(geometry.getBounds(), palette.getBackground());
        paintBox(
                surface, geometry, getTopBar(geometry), palette.getGridColor(), palette.getForeground(), formatTitle());
        for (Box box : layOutBoxes(geometry)) {
            int color = getColor(box.row(), palette);
            boolean isDimmed = !highlighted.test(box.getPath());
            paintBox(
                    surface,
                    geometry,
                    box.area(),
                    isDimmed ? Palette.mixColors(palette.getBackground(), color, DIMMED_OPACITY) : color,
                    isDimmed ? palette.getMutedForeground() : Palette.getTextColorOn(color),
                    box.getPath().name() + "  " + metric.formatValue(box.row()));
            if (box.getPath().equals(selected)) {
                surface.strokeRect(box.area(), geometry.toPixels(2), palette.getForeground());
            }
        }
    }

    private String formatTitle() {
        if (zoom != null) {
            return "‹ " + (zoom.parent() == null ? "All" : zoom.parent().formatPath());
        }
        return metric + ": " + metric.column().formatForDisplay(Math.round(sumValues(getTopRows())))
                + (metric.beforeIndex().isPresent() ? ". Red grew, blue shrank." : "");
    }

    private int getColor(Row row, Palette palette) {
        OptionalDouble change = metric.findChange(row);
        if (change.isPresent()) {
            return palette.getChangeColor(Math.clamp(change.getAsDouble() / SATURATED_CHANGE, -1, 1));
        }
        CallLabel label = row.findKey(CallLabel.class).orElseThrow();
        return palette.getColor(label.kind().getCategory(), Palette.getShadeIndex(label.name()));
    }

    private static void paintBox(
            Surface surface, Geometry geometry, PixelRect area, int color, int textColor, String text) {
        surface.fillRect(area.left(), area.top(), Math.max(1, area.getWidth() - 1), area.getHeight() - 1, color);
        int padding = geometry.toPixels(TEXT_PADDING);
        surface.drawText(new Surface.Text(
                surface.getFontMetrics().truncateToWidth(text, area.getWidth() - 2 * padding, false),
                area.left() + padding,
                area.getMiddleY(),
                textColor,
                false));
    }
}
