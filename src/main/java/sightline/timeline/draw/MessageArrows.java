package sightline.timeline.draw;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import sightline.analysis.mpi.MessageIndex;
import sightline.model.EventRef;
import sightline.model.EventTable;
import sightline.util.TimeRange;

/**
 * The arrows of the MPI messages in a frame. Dense messages are sampled to one per pair of ranks and pixel interval.
 *
 * @param isSampled whether any were omitted
 */
public record MessageArrows(List<Arrow> arrows, boolean isSampled) {
    private static final int ARROW_SPACING_PX = 36;
    private static final int MAX_UNSAMPLED_MESSAGES = 48;
    private static final int MAX_ARROWS = 300;
    private static final int MAX_CANDIDATES = 8192;

    /** An arrow from the start of the sending call to the end of the receiving call. */
    public record Arrow(double fromX, double fromY, double toX, double toY) {}

    private record Cell(EventTable<?> sender, EventTable<?> receiver, long slot) {}

    public static MessageArrows computeArrows(FrameLayout frame) {
        MessageIndex messages = frame.timeline().getMessageIndex();
        TimeRange view = frame.view().getRange();
        int firstInFlight = messages.findFirstArrivingAtOrAfter(view.fromNs());
        int sentInView = Math.max(firstInFlight, messages.findFirstSentAtOrAfter(view.fromNs()));
        int end = Math.max(sentInView, messages.findFirstSentAtOrAfter(view.toNs()));
        Set<EventTable<?>> onScreen = frame.getVisibleRows().stream()
                .flatMap(row -> row.row().getProcess().stream())
                .map(process -> process.getEvents().getMpiCalls())
                .collect(Collectors.toSet());
        double slots = Math.min(
                (double) frame.geometry().getPlotRect().getWidth()
                        / frame.geometry().toPixels(ARROW_SPACING_PX),
                MAX_ARROWS / 2.0 / Math.max(1, onScreen.size()));
        long slotLength = Math.max(1, (long) (frame.view().spanNs() / Math.max(1, slots)));

        Set<Cell> used = new HashSet<>();
        List<Arrow> arrows = new ArrayList<>();
        boolean isSampled = Math.max(sentInView - firstInFlight, end - sentInView) > MAX_CANDIDATES;
        int[] candidates = IntStream.concat(sampleMessages(firstInFlight, sentInView), sampleMessages(sentInView, end))
                .toArray();
        for (int message : candidates) {
            EventRef send = messages.getSendingCall(message);
            EventRef receive = messages.getReceivingCall(message);
            boolean isVisible = onScreen.contains(send.table()) || onScreen.contains(receive.table());
            if (!isVisible || messages.getArrivalTimeNs(message) < view.fromNs()) {
                continue;
            }
            long slot = Math.floorDiv(Math.max(view.fromNs(), messages.getSendTimeNs(message)), slotLength);
            boolean isSlotFree =
                    arrows.size() < 2 * MAX_ARROWS && used.add(new Cell(send.table(), receive.table(), slot));
            if (isSlotFree || candidates.length <= MAX_UNSAMPLED_MESSAGES) {
                frame.getRect(send)
                        .ifPresent(from -> frame.getRect(receive)
                                .ifPresent(to -> arrows.add(
                                        new Arrow(from.left(), from.getMiddleY(), to.right(), to.getMiddleY()))));
            } else {
                isSampled = true;
            }
        }
        return new MessageArrows(arrows, isSampled);
    }

    /** Picks one message from each aligned block by a hash, so that the sample is unbiased and stable while panning. */
    private static IntStream sampleMessages(int from, int to) {
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, to - from - 1) / MAX_CANDIDATES);
        return IntStream.rangeClosed(from >> bits, to >> bits)
                .map(blockIndex -> (blockIndex << bits) + (HashCommon.murmurHash3(blockIndex) & ((1 << bits) - 1)))
                .filter(message -> message >= from && message < to);
    }
}
