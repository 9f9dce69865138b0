# These bring their own compilers, so they are the same in every build: hence the label.
foreach(check embeds_the_header_with_its_includes_and_macros takes_crlf_and_a_byte_order_mark
              follows_includes_as_the_compiler_does carries_the_constants_of_system_headers
              leaves_an_unknown_system_header_to_the_host leaves_a_vendors_names_where_they_are_meant
              builds_spirv builds_ptx_and_cubins refuses_wrong_use
              builds_a_cpp_header passes_options_to_the_compilers)
    rondo_bats_test(forms.${check} forms.bats TAGS ${check} LABELS toolchain)
endforeach()
set_property(TEST forms.passes_options_to_the_compilers APPEND PROPERTY LABELS long)
