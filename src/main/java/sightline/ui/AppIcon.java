package sightline.ui;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javafx.scene.image.Image;

/** Loads the application icon, which the build copies from {@code assets/icon}. */
final class AppIcon {
    private AppIcon() {}

    static Image loadIcon(int pixels) {
        return new Image(Objects.requireNonNull(AppIcon.class.getResource("sightline-" + pixels + ".png"))
                .toExternalForm());
    }

    static List<Image> loadAllSizes() {
        return Stream.of(16, 32, 48, 128).map(AppIcon::loadIcon).toList();
    }
}
