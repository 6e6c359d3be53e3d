package sightline.ui.shell;

import atlantafx.base.theme.PrimerDark;
import atlantafx.base.theme.PrimerLight;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import javafx.application.Application;
import javafx.scene.Scene;
import sightline.ui.settings.Settings;

/** The color theme. In the stylesheet, the root has the class {@code dark} for the dark one. */
public enum Theme {
    LIGHT,
    DARK;

    public static Theme fromSettings(Settings settings) {
        return settings.getText("theme").equals(Optional.of("dark")) ? DARK : LIGHT;
    }

    public Theme getOpposite() {
        return this == DARK ? LIGHT : DARK;
    }

    public void saveTo(Settings settings) {
        settings.putValue("theme", name().toLowerCase(Locale.ROOT));
    }

    public void applyTo(Scene scene) {
        Application.setUserAgentStylesheet(
                (this == DARK ? new PrimerDark() : new PrimerLight()).getUserAgentStylesheet());
        scene.getStylesheets()
                .setAll(Objects.requireNonNull(Theme.class.getResource("/sightline/ui/sightline.css"))
                        .toExternalForm());
        scene.getRoot().getStyleClass().remove("dark");
        if (this == DARK) {
            scene.getRoot().getStyleClass().add("dark");
        }
    }
}
