package sightline.timeline.draw;

import java.util.HashMap;
import java.util.Map;
import sightline.model.EventRef;
import sightline.model.MpiCall;
import sightline.model.OpenAccSite;
import sightline.timeline.color.Palette;
import sightline.timeline.select.EventFlow;

/** Paints MPI messages, and the flow of the selected event with indicators for its off-screen members. */
final class LinkPainter {
    private final FrameLayout frame;
    private final Geometry geometry;
    private final Surface surface;
    private final Palette palette;

    LinkPainter(FrameLayout frame, Surface surface, Palette palette) {
        this.frame = frame;
        this.surface = surface;
        this.palette = palette;
        geometry = frame.geometry();
    }

    void paintLinks(Overlays overlays) {
        surface.setClip(geometry.getPlotRect());
        if (overlays.showsMessages()) {
            paintMessages(
                    MessageArrows.computeArrows(frame),
                    overlays.flow().isPresent() || overlays.matches().isPresent() ? 0.25 : 0.6);
        }
        overlays.flow().ifPresent(this::paintFlow);
    }

    private void paintMessages(MessageArrows messages, double opacity) {
        messages.arrows()
                .forEach(item -> paintArrow(
                        item.fromX(),
                        item.fromY(),
                        item.toX(),
                        item.toY(),
                        messages.isSampled() ? opacity * 0.3 : opacity));
        if (messages.isSampled()) {
            String text = "Not every message is drawn";
            PixelRect plot = geometry.getPlotRect();
            int left = plot.right() - surface.getFontMetrics().measureWidth(text, false) - geometry.toPixels(12);
            PixelRect note = new PixelRect(left, plot.bottom() - geometry.toPixels(17), plot.right(), plot.bottom());
            surface.coverRect(note, palette.getPanelColor());
            surface.drawText(new Surface.Text(
                    text, left + geometry.toPixels(6), note.getMiddleY(), palette.getMutedForeground(), false));
        }
    }

    private void paintFlow(EventFlow flow) {
        Map<EventRef, PixelRect> areas = new HashMap<>();
        flow.members().forEach(member -> frame.getRect(member).ifPresent(area -> areas.put(member, area)));
        double opacity = flow.links().size() > 16 ? 0.45 : 0.95;
        for (EventFlow.Link link : flow.links()) {
            PixelRect from = areas.get(link.from());
            PixelRect to = areas.get(link.to());
            if (from != null && to != null && from.top() != to.top()) {
                boolean down = to.top() > from.top();
                int tipX = link.to().getDescriptor() instanceof MpiCall ? to.right() : to.left();
                int tailX = link.from().getDescriptor() instanceof OpenAccSite ? tipX : from.left();
                paintArrow(tailX, down ? from.bottom() : from.top(), tipX, down ? to.top() : to.bottom(), opacity);
            }
        }
        for (EventRef member : flow.members()) {
            PixelRect area = areas.get(member);
            if (area != null) {
                int thickness = geometry.toPixels(member.equals(flow.getEvent()) ? 2 : 1);
                PixelRect outer = area.intersect(geometry.getPlotRect().expandBy(4 * thickness))
                        .expandBy(thickness);
                if (!outer.isEmpty()) {
                    surface.strokeRect(outer, thickness, palette.getForeground());
                }
            }
        }
        OffscreenIndicator.createIndicators(frame, flow, surface.getFontMetrics())
                .forEach(this::paintIndicator);
    }

    private void paintArrow(double fromX, double fromY, double toX, double toY, double opacity) {
        double angle = Math.atan2(toY - fromY, toX - fromX);
        int head = geometry.toPixels(6);
        for (int pass = 0; pass < geometry.toPixels(1); pass++) {
            double x = toX + pass * Math.sin(angle);
            double y = toY - pass * Math.cos(angle);
            surface.drawLine(fromX + x - toX, fromY + y - toY, x, y, palette.getForeground(), opacity);
            for (double barbAngle : new double[] {angle - 0.42, angle + 0.42}) {
                surface.drawLine(
                        x - head * Math.cos(barbAngle),
                        y - head * Math.sin(barbAngle),
                        x,
                        y,
                        palette.getForeground(),
                        opacity);
            }
        }
    }

    private void paintIndicator(OffscreenIndicator indicator) {
        PixelRect area = indicator.area();
        int size = geometry.toPixels(4);
        int middle = area.left() + geometry.toPixels(9);
        surface.coverRect(area, palette.getForeground());
        surface.drawTriangle(
                middle + indicator.directionX() * size / 2,
                area.getMiddleY() + indicator.directionY() * size / 2,
                size,
                indicator.directionX(),
                indicator.directionY(),
                palette.getBackground());
        surface.drawText(new Surface.Text(
                indicator.text(),
                area.left() + geometry.toPixels(OffscreenIndicator.TEXT_INSET),
                area.getMiddleY(),
                palette.getBackground(),
                false));
    }
}
