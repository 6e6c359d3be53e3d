package sightline.model;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sightline.util.Units;

/**
 * Describes the samples of one hardware metric. Each has an {@link EventColumn#VALUE} for the whole GPU, and lasts for
 * its sampling interval.
 *
 * @param name with the unit, as in {@code DRAM Read Bandwidth [Throughput %]}
 */
public record GpuMetric(String name) implements EventDescriptor {
    private static final Pattern UNIT = Pattern.compile(" \\[(?:Throughput )?(%|MHz)]$");

    @Override
    public EventKind getEventKind() {
        return EventKind.GPU_METRICS;
    }

    /** Returns the name without a unit that {@link #formatValue} has. */
    public String getTitle() {
        return UNIT.matcher(name).replaceFirst("");
    }

    public String formatValue(long value) {
        Matcher unit = UNIT.matcher(name);
        return Units.formatCount(value) + (unit.find() ? (unit.group(1).equals("%") ? "" : " ") + unit.group(1) : "");
    }
}
