// Finds the classes that host and device share, as kernel parameters or variables, and on which
// nvcc's front end and the host's compiler may disagree. nvcc-open has the host check those.
#include "common/support/options.h"
#include "fe/audit/audit.h"
#include "fe/parse/parse.h"

typedef enum { AGREED, DISPUTED, DIFFERENT_BY_DESIGN } Standing;

// A name that ends in an underscore is a library's own, and no flattened one.
static bool is_disputed_member(const Record *record, const Member *member) {
    Name name = member->name ? member->name->name : "";
    bool is_of_base = strncmp(name, "__b_", strlen("__b_")) == 0;
    if (is_flattened(member) && !is_of_base && name[strlen(name) - 1] != '_')
        return true; // Of a virtual base, or of a [[no_unique_address]] member.
    return record->has_packed_member &&
           (is_of_base || member->states_alignment || is_record(innermost_element(member->type)));
}

// The host's form of an extended lambda has a member more.
static Standing standing_of(const Record *record) {
    Name tag = record->tag ? record->tag->name : "";
    Standing standing =
        strstr(tag, "__nv_") && strstr(tag, "wrapper") ? DIFFERENT_BY_DESIGN : AGREED;
    FOR_EACH(member, record->members) {
        const CType *element = innermost_element(member->type);
        Standing inner = is_record(element) ? standing_of(element->record) : AGREED;
        standing =
            MAX(standing, MAX(inner, is_disputed_member(record, member) ? DISPUTED : AGREED));
    }
    return standing;
}

static void report_if_disputed(const Entity *owner, uint32_t number, const Entity *object) {
    const CType *type = object->type;
    while (is_pointer(type) || is_array(type))
        type = type->target;
    if (is_record(type) && type->record->is_complete && type->record->size &&
        standing_of(type->record) == DISPUTED)
        report_class(owner->name->name, number, type->record, object->position);
}

void report_shared_classes(void) {
    FOR_EACH(definition, parser.definitions) {
        const Entity *entity = *definition;
        if (!options.audit || !entity->name || !entity->symbol.index)
            continue;
        if (entity->kind == ENTITY_VARIABLE)
            report_if_disputed(entity, 0, entity);
        else if (entity->attributes.flags & ATTRIBUTE_KERNEL)
            for (uint32_t index = 0; index < entity->body->parameters.count; index++)
                report_if_disputed(entity, index + 1, entity->body->parameters.items[index]);
    }
}
