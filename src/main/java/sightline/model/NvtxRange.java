package sightline.model;

import java.util.regex.Pattern;

/** Describes an NVTX range or mark. The default domain is the empty string. */
public record NvtxRange(String domain, String text, Style style, boolean endsOnOtherThread) implements EventDescriptor {

    private static final Pattern COUNTER = Pattern.compile(", (?:op_id|seq) = -?\\d+");
    private static final Pattern TRAILING_NUMBER = Pattern.compile("(?<=[ #_:=-])\\d+$");

    public enum Style {
        PUSH_POP("PushPop"),
        START_END("StartEnd"),
        MARK("Mark");

        private final String title;

        Style(String title) {
            this.title = title;
        }

        public String getTitle() {
            return title;
        }
    }

    @Override
    public String name() {
        return domain + ":" + text;
    }

    /** The name without the colon that nsys puts before ranges of the default domain, and without Fortran's padding. */
    @Override
    public String getShortName() {
        return (domain.isEmpty() ? text : name()).stripTrailing();
    }

    public boolean isRange() {
        return style != Style.MARK;
    }

    /** Removes PyTorch's counters, and replaces a trailing number: {@code step 17} becomes {@code step N}. */
    public NvtxRange foldCounters() {
        String folded = TRAILING_NUMBER
                .matcher(COUNTER.matcher(text.stripTrailing()).replaceAll(""))
                .replaceFirst("N");
        return new NvtxRange(domain, folded, style, endsOnOtherThread);
    }

    /** Returns true for a range that encloses the calls of one thread. */
    public boolean enclosesCalls() {
        return isRange() && !endsOnOtherThread;
    }

    /** Returns true for an MPI call that nsys before 2022 recorded as a range. */
    public boolean isMpiCall() {
        return domain.equals("MPI");
    }

    @Override
    public EventKind getEventKind() {
        return EventKind.NVTX;
    }

    @Override
    public EventCategory getCategory() {
        return isMpiCall() ? EventCategory.MPI : EventCategory.NVTX;
    }
}
