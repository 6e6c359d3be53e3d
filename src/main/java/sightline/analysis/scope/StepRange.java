package sightline.analysis.scope;

import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sightline.analysis.interval.IntervalSet;
import sightline.model.ProcessId;
import sightline.model.TracedProcess;
import sightline.util.BadInputException;
import sightline.util.TimeRange;

/**
 * The steps from {@code first} to {@code last}, which are numbered from 1.
 *
 * @param spans the times of those steps in each process that has them; empty until the scope is resolved
 */
public record StepRange(int first, int last, Map<ProcessId, TimeRange> spans) {
    public static final StepRange ALL = new StepRange(1, Integer.MAX_VALUE);

    private static final Pattern FORMAT = Pattern.compile("\\s*(\\d{1,9})\\s*(-\\s*(\\d{1,9})?\\s*)?");

    public StepRange(int first, int last) {
        this(first, last, Map.of());
    }

    /** Parses {@code 10}, {@code 10-20} or {@code 10-}. */
    public static StepRange parseRange(String text) {
        Matcher match = FORMAT.matcher(text);
        if (match.matches()) {
            int first = Integer.parseInt(match.group(1));
            int last = match.group(2) == null
                    ? first
                    : match.group(3) == null ? ALL.last : Integer.parseInt(match.group(3));
            if (first >= 1 && last >= first) {
                return new StepRange(first, last);
            }
        }
        throw new BadInputException(
                "'" + text + "' is not a step or a range of steps such as 10-20. The first step is 1.");
    }

    public boolean isAll() {
        return first == ALL.first && last == ALL.last;
    }

    /** Returns the span over all processes. The range must be resolved. */
    public TimeRange getSpan() {
        return spans.values().stream().reduce(TimeRange::spanWith).orElseThrow();
    }

    /** A process without steps, such as an I/O server, has the times of the others. */
    IntervalSet getTimes(TracedProcess process) {
        return isAll()
                ? IntervalSet.UNBOUNDED
                : IntervalSet.fromRange(
                        Objects.requireNonNullElseGet(spans.get(ProcessId.fromProcess(process)), this::getSpan));
    }

    public String formatRange() {
        return first == last ? Integer.toString(first) : first + "-" + (last == ALL.last ? "" : last);
    }
}
