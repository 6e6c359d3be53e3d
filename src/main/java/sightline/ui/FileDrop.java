package sightline.ui;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.input.TransferMode;

/** Opens the files and directories that are dropped on the window. */
final class FileDrop {
    private static final PseudoClass DROPPING = PseudoClass.getPseudoClass("dropping");

    private FileDrop() {}

    static void installHandlers(Node target, Consumer<List<Path>> open) {
        target.getStyleClass().add("drop-target");
        target.setOnDragOver(drag -> {
            if (drag.getDragboard().hasFiles()) {
                // With MOVE, a file manager would delete the trace.
                drag.acceptTransferModes(TransferMode.COPY, TransferMode.LINK);
                target.pseudoClassStateChanged(DROPPING, true);
            }
        });
        target.setOnDragExited(_ -> target.pseudoClassStateChanged(DROPPING, false));
        target.setOnDragDropped(drop -> {
            List<Path> paths =
                    drop.getDragboard().getFiles().stream().map(File::toPath).toList();
            target.pseudoClassStateChanged(DROPPING, false);
            drop.setDropCompleted(true);
            open.accept(paths);
        });
    }
}
