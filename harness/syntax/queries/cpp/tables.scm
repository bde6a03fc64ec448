(for_range_loop right: (initializer_list) @rows) @loop
