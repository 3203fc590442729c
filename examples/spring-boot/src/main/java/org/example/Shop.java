package org.example;

import dev.sluice.SluiceException;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@RestController
public class Shop {

    private final Orders orders;

    Shop(Orders orders) {
        this.orders = orders;
    }

    public static void main(String[] arguments) {
        SpringApplication.run(Shop.class, arguments);
    }

    @PostMapping("/orders/{id}")
    void place(@PathVariable String id, @RequestParam int quantity) {
        orders.place(id, quantity);
    }

    @PostMapping("/orders/{id}/payment")
    void pay(@PathVariable String id) {
        orders.pay(id);
    }

    @GetMapping("/orders")
    List<Orders.Order> list() {
        return orders.all();
    }

    @ExceptionHandler({SluiceException.class, IllegalArgumentException.class})
    ResponseEntity<String> refuse(RuntimeException refusal) {
        return ResponseEntity.status(HttpStatus.CONFLICT).body(refusal.getMessage());
    }
}
