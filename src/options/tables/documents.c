// The options of loading a bank, a scene, or the components of an entity.
#include "options/tables.h"

#include <bellcote/bank.h>
#include <bellcote/component.h>
#include <bellcote/scene.h>

#define AT(member) OPTION_AT(bell_bank_options, member)
static const option bank_rows[] = {
    {AT(reread_audio), .form = OPTION_FLAG},
    {AT(on_problem)},
    {AT(user)},
    {AT(background), .form = OPTION_FLAG},
    {AT(reserved), .form = OPTION_RESERVED},
};

const option_table bell_bank_table = {OPTION_TABLE(bell_bank_options, bank_rows)};

#undef AT
#define AT(member) OPTION_AT(bell_scene_options, member)
static const option scene_rows[] = {
    {AT(isa), CHOICES(bell_isa_names)},
    {AT(allocator)},
    {AT(file_system)},
    {AT(on_engine)},
    {AT(on_problem)},
    {AT(user)},
    {AT(reserved), .form = OPTION_RESERVED},
};

const option_table bell_scene_table = {OPTION_TABLE(bell_scene_options, scene_rows)};

#undef AT
#define AT(member) OPTION_AT(bell_entity_load_options, member)
static const option entity_load_rows[] = {
    {AT(background), .form = OPTION_FLAG, .initial = true},
    {AT(pack)},
    {AT(path), .form = OPTION_PATH},
    {AT(transform)},
};

const option_table bell_entity_load_table = {OPTION_TABLE(bell_entity_load_options, entity_load_rows)};
