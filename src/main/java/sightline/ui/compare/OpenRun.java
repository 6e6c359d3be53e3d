package sightline.ui.compare;

import java.nio.file.Path;
import java.util.List;
import sightline.model.Run;
import sightline.timeline.Timeline;

/**
 * A run that is ready to be shown.
 *
 * @param paths the input paths, kept for reloading
 */
public record OpenRun(List<Path> paths, Timeline timeline) {
    public Run getRun() {
        return timeline.getRun();
    }
}
