package sightline.ui.shell;

import javafx.beans.value.ObservableValue;
import sightline.ui.model.Signal;
import sightline.ui.settings.Settings;

/**
 * The services of the main window that every view can use.
 *
 * @param messages for the status bar, such as the path of an export
 */
public record WindowContext(
        Settings settings, Dialogs dialogs, FilePicker files, Signal<String> messages, ObservableValue<Boolean> dark) {}
