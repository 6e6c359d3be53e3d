package sightline.analysis.correlation;

import java.util.Optional;
import sightline.model.EventRef;
import sightline.model.SourceLocation;

/**
 * The source line of an event, as a report shows it.
 *
 * @param text such as {@code solve.c:39}; {@code solve:39} if it is inferred from a kernel's name; or empty
 * @param location the line, if its file is known
 */
public record Origin(String text, Optional<SourceLocation> location) {
    public static final Origin UNKNOWN = new Origin("", Optional.empty());

    public static Origin findOrigin(EventRef event) {
        return EventOrigins.findSourceLocation(event)
                .map(location -> new Origin(location.toString(), Optional.of(location)))
                .or(() -> event.process()
                        .findKernelOrigin(event.getDescriptor())
                        .map(origin -> new Origin(origin.formatLocation(), Optional.empty())))
                .orElse(UNKNOWN);
    }
}
