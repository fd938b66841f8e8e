// Something that is worked out from a model when first wanted, and kept for as long as it lives.
// Any thread may call this.
#pragma once

#include "resources/model.h"

typedef struct TdModelDerivation {
    // It must not ask this model for materials or derivations.
    void *(*make)(const TdModel *model, TdError *error);
    void (*destroy)(void *made);
} TdModelDerivation;

// What `how` made, whose address identifies it; or NULL if that failed, to be tried again.
const void *td_model_derived(const TdModel *model, const TdModelDerivation *how, TdError *error);
