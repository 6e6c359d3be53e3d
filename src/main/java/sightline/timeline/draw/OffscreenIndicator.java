package sightline.timeline.draw;

import java.util.ArrayList;
import java.util.List;
import sightline.model.EventRef;
import sightline.timeline.select.Captions;
import sightline.timeline.select.EventFlow;
import sightline.util.TimeRange;
import sightline.util.Units;

/** A marker at the edge of the plot that points to an off-screen member of the selected event's flow. */
public record OffscreenIndicator(EventRef target, PixelRect area, String text, int directionX, int directionY) {
    static final int TEXT_INSET = 17;
    private static final int HEIGHT = 17;
    private static final int MAX_TEXT_WIDTH_PX = 170;
    private static final int MAX_INDICATORS = 6;

    /** Returns the indicators of the first members of {@code flow}, skipping those that would overlap. */
    public static List<OffscreenIndicator> createIndicators(
            FrameLayout frame, EventFlow flow, FontMetrics fontMetrics) {
        List<OffscreenIndicator> indicators = new ArrayList<>();
        for (EventRef member : flow.members()) {
            frame.getRect(member)
                    .filter(area ->
                            area.intersect(frame.geometry().getPlotRect()).isEmpty())
                    .map(area -> createIndicator(member, area, frame, fontMetrics))
                    .filter(indicator -> indicators.stream()
                            .allMatch(other ->
                                    other.area.intersect(indicator.area).isEmpty()))
                    .ifPresent(indicators::add);
            if (indicators.size() == MAX_INDICATORS) {
                break;
            }
        }
        return indicators;
    }

    private static OffscreenIndicator createIndicator(
            EventRef target, PixelRect targetRect, FrameLayout frame, FontMetrics fontMetrics) {
        Geometry geometry = frame.geometry();
        PixelRect plot = geometry.getPlotRect();
        int directionX = targetRect.right() <= plot.left() ? -1 : targetRect.left() >= plot.right() ? 1 : 0;
        int directionY = directionX != 0 ? 0 : targetRect.top() < plot.top() ? -1 : 1;
        String text = fontMetrics.truncateToWidth(
                Captions.formatCaption(target.getDescriptor()), geometry.toPixels(MAX_TEXT_WIDTH_PX), false);
        if (directionX != 0) {
            TimeRange view = frame.view().getRange();
            long distance = directionX < 0
                    ? view.fromNs() - target.getTimeRange().toNs()
                    : target.getTimeRange().fromNs() - view.toNs();
            text += "  " + Units.formatDuration((double) Math.max(0, distance))
                    + (directionX < 0 ? " earlier" : " later");
        }
        int width = fontMetrics.measureWidth(text, false) + geometry.toPixels(TEXT_INSET + 6);
        int height = geometry.toPixels(HEIGHT);
        int gap = geometry.toPixels(3);
        int left = Math.max(plot.left() + gap, Math.min(targetRect.left(), plot.right() - width - gap));
        int top = Math.max(
                plot.top() + gap, Math.min(targetRect.getMiddleY() - height / 2, plot.bottom() - height - gap));
        return new OffscreenIndicator(
                target, new PixelRect(left, top, left + width, top + height), text, directionX, directionY);
    }
}
