// Builders of expressions. `make_` functions trust their arguments. `build_` functions apply C's
// rules to theirs: they check, convert, and fold integer constants.
#pragma once

#include "fe/c/check/tree.h"

// Leaves and plain nodes (nodes.c).
Expression *make_node(ExpressionKind kind, CType *type, Expression *left, Expression *right);
void set_height(Expression *node); // Again, once it has a test or arguments.
Expression *make_leaf(ExpressionKind kind, CType *type, Position position);
Expression *make_integer(CType *type, Integer value, Position position);
Expression *make_int(int value, Position position);
Expression *make_size(uint64_t value, Position position);
Expression *make_float(CType *type, Real value, Position position);
Expression *make_string(CType *unit, Name text, Position position);
Expression *make_reference(Entity *entity, Position position);
Expression *make_nothing(Position position);
Expression *make_temporary(CType *type, Position position);
Expression *make_part(Expression *whole, CType *type, uint64_t offset);
Expression *make_assignment(Expression *target, Expression *value);
Expression *make_sequence(Expression *first, Expression *second); // `first` may be null.
// Adds to `effects` the computation of the value, and returns what can be read many times.
Expression *hold(Expression *value, Expression **effects);

// Conversions (conversions.c).
Expression *value_of(Expression *expression); // Arrays and functions decay, and lvalues are read.
Expression *convert(Expression *value, CType *type);
Expression *convert_as_assigned(Expression *value, CType *type, const char *context);
Expression *promote(Expression *value);
Expression *build_cast(Expression *value, CType *type, Position position);
Expression *build_test(Expression *value); // An integer or pointer that is zero if the value is.
bool is_null_constant(const Expression *value);

// What a cast to `type` should start from, in place of the pointer (flattening.c).
Expression *start_of_flattened_class(Expression *pointer, CType *type, Position position);

// Operators on values (operators.c). `>>` is ASHR, whatever the sign.
Expression *build_unary(Operator opr, Expression *operand, Position position);
Expression *build_plus(Expression *operand, Position position);
Expression *build_binary(Operator opr, Expression *left, Expression *right, Position position);
Expression *build_conditional(Expression *test, Expression *left, Expression *right,
                              Position position);
Expression *build_complex(Expression *real, Expression *imaginary);
Expression *build_size(CType *type, Position position);

// Operators on objects (objects.c).
Expression *build_address(Expression *object, Position position);
Expression *build_dereference(Expression *pointer, Position position);
Expression *build_subscript(Expression *left, Expression *right, Position position);
Expression *build_member(Expression *record, const Identifier *name, Position position);
Expression *build_complex_part(Expression *value, bool is_imaginary, Position position);
Expression *build_assignment(Expression *target, Expression *value, Position position);
Expression *build_update(Operator opr, Expression *target, Expression *operand, bool is_postfix,
                         Position position);
void require_modifiable(const Expression *target, Position position);

// What pointers promise of their targets' alignment (alignment.c).
uint32_t path_alignment(const Expression *pointer);
Expression *note_address_taken(Expression *address);
void note_address_converted(Expression *pointer, CType *type);
void warn_of_misaligned_pointers(void);
uint32_t trusted_alignment(CType *target);

// Calls (calls.c).
Entity *find_library_function(Identifier *name); // In the prelude or targ_info's table; or null.
Entity *find_table_row(Identifier *name);        // Or null.
CType *signature_letter_type(char letter);
Entity *choose_overload(Entity *first, Expressions arguments);
Expression *build_call(Expression *callee, Expressions arguments, Position position);
Expression *build_resolved_call(Expression *callee, Expressions arguments, Position position);
Expression *build_named_call(Identifier *name, Expressions arguments, Position position);
Expression *build_library_call(const char *name, Expressions arguments, Position position);
Expressions expression_list(Expression *const *items, uint32_t count);

#define LIST(...)                                                                                  \
    expression_list((Expression *[]){__VA_ARGS__},                                                 \
                    sizeof((Expression *[]){__VA_ARGS__}) / sizeof(Expression *))

// One of the copies or fills that nvcc's front end makes for itself, or null (copies.c).
Expression *build_aligned_copy(const char *name, Expressions arguments, Position position);

// Functions that are part of the language (builtins.c).
void register_builtins(void);
// Returns null if the name is none of them, or if `declared`, the user's own meaning for it, wins.
Expression *build_builtin(Identifier *name, const Entity *declared, Expressions arguments,
                          Position position);
Expression *build_va_arg(Expression *list, CType *type, Position position);

// Rewrites an operation on a multipart type as operations on its parts (multipart.c).
Expression *expand_multipart(Expression *operation);
Expression *build_vector_conversion(Expression *vector, CType *type, Position position);
Expression *build_shuffle(Expression *first, Expression *second, Expression *indexes);

// The same for C++'s long double (long_double.c).
Expression *expand_long_double(Expression *operation);
Expression *as_double(Expression *value);

// What only the host has (host_only.c). `earlier` are operands whose effects come before the trap.
bool is_host_only(const Entity *entity);
bool is_absent(const Expression *expression);
Expression *build_absent(Expressions earlier, Position position);
Expression *build_host_value(Identifier *name, bool is_function, Position position);
Expression *build_absent_address(Expression *object);
Expression *build_absent_call(Identifier *name, Expressions arguments, Position position);

// __builtin_add_overflow and its kin (overflow.c). With no `target`, `model` gives the type.
Expression *build_overflow_check(Operator opr, Expression *left, Expression *right,
                                 Expression *target, const Expression *model, Position position);

// Textures (textures.c).
Expression *build_texel_format(Expression *pointer);
Expression *build_texture_operation(Expressions arguments, Position position);
Expression *build_texture_fetch(const char *name, Expression *texture, Expression *coordinates,
                                Position position);
