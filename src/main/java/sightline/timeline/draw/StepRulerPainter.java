package sightline.timeline.draw;

import java.util.stream.Stream;
import sightline.analysis.scope.StepRange;
import sightline.analysis.steps.ProcessSteps;
import sightline.timeline.color.Palette;
import sightline.util.TimeRange;

/** Paints the steps as a numbered band at the bottom of the ruler. Where they are too narrow, a segment has 10, 100 or more. */
final class StepRulerPainter {
    static final int BAND_HEIGHT = 13;

    private static final int MIN_SEGMENT_WIDTH = 5;

    private StepRulerPainter() {}

    /** {@code selected} steps have the accent color. */
    static void paintSteps(
            FrameLayout frame, Surface surface, Palette palette, ProcessSteps steps, StepRange selected) {
        Geometry geometry = frame.geometry();
        PixelRect ruler = geometry.getRulerRect();
        PixelRect band = ruler.withY(ruler.bottom() - geometry.toPixels(BAND_HEIGHT), ruler.bottom());
        TimeRange visible = frame.view().getRange();
        int first = Math.max(0, steps.findLastStarted(visible.fromNs()));
        int last = steps.findLastStarted(visible.toNs());
        if (last < 0) {
            return;
        }
        double widthPx =
                Math.min(band.getWidth(), frame.getX(steps.getEndNs(last)) - frame.getX(steps.getStartNs(first)));
        int stride = 1;
        while (stride <= last - first && widthPx * stride / (last - first + 1) < geometry.toPixels(MIN_SEGMENT_WIDTH)) {
            stride *= 10;
        }
        surface.setClip(band);
        for (int index = first / stride * stride; index <= last; index += stride) {
            int end = Math.min(steps.size(), index + stride);
            PixelRect segment = frame.getTimeRect(band, steps.getStartNs(index), steps.getEndNs(end - 1))
                    .intersect(band);
            boolean isSelected = !selected.isAll() && selected.first() <= end && selected.last() > index;
            int color = Palette.mixColors(
                    palette.getPanelColor(),
                    isSelected ? palette.getAccentColor() : palette.getForeground(),
                    (index / stride % 2 == 0 ? 0.1 : 0.2) * (isSelected ? 2 : 1));
            surface.fillRect(segment, color);
            String number = stride == 1 ? Integer.toString(end) : (index + 1) + "–" + end;
            int padding = geometry.toPixels(2);
            Stream.of((stride == 1 ? "Step " : "Steps ") + number, number)
                    .filter(text -> surface.getFontMetrics().fitsWidth(text, segment.getWidth() - 2 * padding))
                    .findFirst()
                    .ifPresent(text -> surface.drawText(new Surface.Text(
                            text, segment.left() + padding, band.getMiddleY(), palette.getForeground(), false)));
        }
    }
}
