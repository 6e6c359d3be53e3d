package sightline.timeline.rows;

import java.util.List;
import sightline.timeline.lanes.Lane;

/**
 * A row with its vertical position, in device pixels.
 *
 * @param top relative to the first pinned row if it is pinned, and otherwise to the first scrolling row
 * @param strips the strips that are drawn, stacked and vertically centered
 */
public record RowBounds(
        TimelineRow row,
        String title,
        String detail,
        int depth,
        boolean expanded,
        boolean pinned,
        int top,
        int height,
        List<List<Lane>> strips,
        int stripHeight) {
    public int getBottom() {
        return top + height;
    }

    RowBounds withTop(int newTop) {
        return new RowBounds(row, title, detail, depth, expanded, pinned, newTop, height, strips, stripHeight);
    }

    /** Returns the offset from the top of the row. */
    public int getStripTop(int strip) {
        return (height - strips.size() * stripHeight + 1) / 2 + strip * stripHeight;
    }

    /** Returns the strip nearest to the offset {@code y} from the top of the row. The row must have a strip. */
    public int getStripAt(int y) {
        return Math.max(0, Math.min(strips.size() - 1, (y - getStripTop(0)) / stripHeight));
    }
}
