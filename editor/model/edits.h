// Edits of a scene document, each one step to undo. They act on the document's selection, and leave
// what they make selected. Each brings the stage up to date first, which may free its nodes.
// For one thread.
#pragma once

#include "editor/model/change.h"
#include "editor/model/stage.h"

// Makes the change to each selected entity that it fits.
bool td_edit_components(TdStage *stage, const TdChange *change, TdError *error);

// Sets the fields of transforms that differ, as part of one gesture.
bool td_edit_transforms(TdStage *stage, const char *label, const TdItem *items,
                        const TdTransform *transforms, size_t count, TdError *error);

// Adds an entity, shaped as in a scene file, under `parent` or 0. Its id is made unique.
bool td_edit_create(TdStage *stage, const TdValue *entity, TdItem parent, TdError *error);

// These two mend whatever in the scene names the entities. Deleting takes their children too.
bool td_edit_rename(TdStage *stage, TdItem item, const char *id, TdError *error);
bool td_edit_delete(TdStage *stage, TdError *error);

// Moves the selection under `parent` or 0, in front of `before` or else last, where it stands in
// the world.
bool td_edit_reparent(TdStage *stage, TdItem parent, TdItem before, TdError *error);

// The selection with its children as the text of a scene file; and the reverse.
bool td_edit_copy(TdStage *stage, TdBuffer *out, TdError *error);
bool td_edit_paste(TdStage *stage, const char *text, TdError *error);
bool td_edit_duplicate(TdStage *stage, TdError *error);

// Writes the one selected entity and its children to a new file, and puts a copy in their place.
bool td_edit_make_prefab(TdStage *stage, const char *path, TdError *error);
// Drops the overrides of the selected copies, but for where they stand.
bool td_edit_revert_overrides(TdStage *stage, TdError *error);
// Moves those of one copy into its prefab's document, which is opened and left unsaved.
bool td_edit_apply_overrides(TdStage *stage, TdItem item, TdError *error);

// What the document itself says of a node's components: never NULL, and valid until the next edit.
const TdValue *td_edit_authored(TdStage *stage, const TdStageNode *node, TdArena *arena);
// The entry that made a node, or NULL if it has been removed since.
const TdValue *td_edit_entry(TdStage *stage, const TdStageNode *node);

// The selected items that have no selected ancestor, in scene order.
size_t td_edit_topmost(const TdStage *stage, TdArena *arena, TdItem **items);

// Where something at `world` is, as seen from `parent`, which may be no entity.
TdTransform td_transform_under(const TdScene *scene, TdEntity parent, TdTransform world);
