// Places in a bank, which become transforms.
#include "documents/bank/world.h"

#include "kits/common/transform.h"

#include <math.h>

const field_shape bell_place_shape = {
    RULES({"position", RULE_VECTOR, WITHIN(COORDINATE_RANGE)},
          {"forward", RULE_VECTOR, WITHIN(COORDINATE_RANGE)}, {"up", RULE_VECTOR, WITHIN(COORDINATE_RANGE)},
          {"transform", RULE_LIST, FROM(16, 16), OF(.kind = RULE_FLOAT, WITHIN(COORDINATE_RANGE))}, ),
};

static bool has_pose(const bell_value *object) {
    return bell_value_get_field(object, "position") || bell_value_get_field(object, "forward") ||
           bell_value_get_field(object, "up");
}

static bool is_zero(bell_vec3 vector) {
    return vector.x == 0 && vector.y == 0 && vector.z == 0;
}

// Writes the unit vector along a times b, or zero, into a column.
static void cross_into(float *column, bell_vec3 a, bell_vec3 b) {
    const double product[3] = {(double)a.y * b.z - (double)a.z * b.y, (double)a.z * b.x - (double)a.x * b.z,
                               (double)a.x * b.y - (double)a.y * b.x};
    const double length = sqrt(product[0] * product[0] + product[1] * product[1] + product[2] * product[2]);
    for (int k = 0; k < 3; k++)
        column[k] = length > 0 ? (float)(product[k] / length) : 0;
}

static void read_matrix(const bell_value *object, float transform[16]) {
    const bell_value *numbers = bell_value_get_field(object, "transform");
    for (uint32_t i = 0; i < 16; i++)
        transform[i] =
            numbers ? (float)bell_value_get_number(bell_value_get_item(numbers, i)) : IDENTITY_TRANSFORM[i];
}

static bell_vec3 vector_in(const bell_value *object, const char *name, bell_vec3 otherwise) {
    const bell_value *list = bell_value_get_field(object, name);
    float parts[3];
    for (uint32_t k = 0; k < 3; k++)
        parts[k] = (float)bell_value_get_number(bell_value_get_item(list, k));
    return bell_value_get_count(list) == 3 ? (bell_vec3){parts[0], parts[1], parts[2]} : otherwise;
}

static void lay_pose(const bell_value *object, float transform[16]) {
    const bell_vec3 back = bell_transform_column(transform, 2),
                    position = vector_in(object, "position", bell_transform_column(transform, 3)),
                    forward = vector_in(object, "forward", (bell_vec3){-back.x, -back.y, -back.z}),
                    up = vector_in(object, "up", bell_transform_column(transform, 1));
    memcpy(transform + 12, &position, sizeof position);
    if (!bell_value_get_field(object, "forward") && !bell_value_get_field(object, "up"))
        return;
    // One that looks along its up keeps the right-hand side that it had, or failing that its back.
    const bell_vec3 right = bell_transform_column(transform, 0);
    cross_into(transform, forward, up);
    for (int k = 0; k < 2 && is_zero(bell_transform_column(transform, 0)) && !is_zero(up); k++) {
        cross_into(transform + 4, k ? back : right, forward);
        cross_into(transform, forward, bell_transform_column(transform, 1));
    }
    cross_into(transform + 4, bell_transform_column(transform, 0), forward);
    cross_into(transform + 8, bell_transform_column(transform, 0), bell_transform_column(transform, 1));
}

const float *bell_read_place(const bell_value *object, const bell_value *base, float transform[16]) {
    if (bell_value_get_field(object, "transform")) {
        read_matrix(object, transform);
        return transform;
    }
    read_matrix(base, transform);
    lay_pose(base, transform);
    lay_pose(object, transform);
    return has_pose(object) ? transform : NULL;
}

void bell_check_place(const field *object) {
    const bell_value *numbers = bell_value_get_field(object->value, "transform");
    float transform[16];
    bell_error error;
    bell_read_place(object->value, NULL, transform);
    if (numbers && has_pose(object->value))
        bell_complain(object, BELL_ERROR_FORMAT, NULL,
                      "a \"transform\" does not go with \"position\", \"forward\" or \"up\"");
    else if (bell_value_get_count(numbers) == 16 && bell_transform_check(transform, &error) != BELL_OK)
        bell_complain_of(object, &error);
    else if (!numbers && is_zero(bell_transform_column(transform, 0)))
        bell_complain(object, BELL_ERROR_ARGUMENT, NULL, "\"forward\" and \"up\" must not be zero");
}
